#include "probe/trace/ticks.h"

#include <fcntl.h>
#include <sched.h>
#include <time.h>

#if defined(__x86_64__) || defined(__i386__)
#include <cpuid.h>
#endif

#include "probe/common/lifecycle.h"
#include "probe/common/system_call.h"

namespace cppbench::probe::trace {
namespace {

using format::trace::Clock;

bool c_library_is_ready = false;

#if defined(__x86_64__) || defined(__i386__)

/// The kernel compares the cores' counters, and withdraws this clock source if they differ. Where the list
/// may not be read, as on Android, the CPU's word has to do.
bool kernel_distrusts_counter() {
  const long file =
      system_call(SYS_openat, AT_FDCWD, "/sys/devices/system/clocksource/clocksource0/available_clocksource",
                  O_RDONLY | O_CLOEXEC);
  if (failed(file)) return false;
  char list[256];
  const long size = system_call(SYS_read, file, list, sizeof list);
  system_call(SYS_close, file);
  for (long i = 0; i + 4 <= size; ++i) {
    const bool starts_word = i == 0 || list[i - 1] == ' ';
    if (starts_word && list[i] == 't' && list[i + 1] == 's' && list[i + 2] == 'c' && list[i + 3] <= ' ') {
      return false;
    }
  }
  return true;
}

bool counter_is_steady() {
  constexpr unsigned kPowerManagementLeaf = 0x80000007;
  constexpr unsigned kInvariant = 1U << 8;
  unsigned a = 0, b = 0, c = 0, d = 0;
  __cpuid(0x80000000, a, b, c, d);
  if (a < kPowerManagementLeaf) return false;
  __cpuid(kPowerManagementLeaf, a, b, c, d);
  return (d & kInvariant) != 0 && !kernel_distrusts_counter();
}

uint64_t counter_ticks_per_microsecond() { return 2000; }

#elif defined(__aarch64__)

bool counter_is_steady() { return true; }

uint64_t counter_ticks_per_microsecond() {
  uint64_t hertz;
  __asm__("mrs %0, cntfrq_el0" : "=r"(hertz));
  return hertz / 1000000 + 1;
}

#else

bool counter_is_steady() { return false; }
uint64_t counter_ticks_per_microsecond() { return 0; }

#endif

}  // namespace

Clock steadiest_clock() { return counter_is_steady() ? Clock::counter : Clock::monotonic; }

void trust_c_library() { __atomic_store_n(&c_library_is_ready, true, __ATOMIC_RELAXED); }

uint64_t read_ticks(Clock clock) {
  if (clock == Clock::counter) return read_counter();
  return __atomic_load_n(&c_library_is_ready, __ATOMIC_RELAXED) ? now_ns() : read_clock_ns(CLOCK_MONOTONIC);
}

int current_cpu() {
  if (__atomic_load_n(&c_library_is_ready, __ATOMIC_RELAXED)) return sched_getcpu();
  unsigned cpu = 0;
  return failed(system_call(SYS_getcpu, &cpu, nullptr, nullptr)) ? -1 : static_cast<int>(cpu);
}

uint64_t ticks_per_microsecond(Clock clock) {
  return clock == Clock::counter ? counter_ticks_per_microsecond() : 1000;
}

format::trace::ClockReading read_both_clocks(Clock clock) {
  // An interrupt between the readings would spoil the pair, so keep the tightest of a few.
  format::trace::ClockReading best = {0, 0};
  uint64_t best_width = ~uint64_t{0};
  for (int attempt = 0; attempt < 3; ++attempt) {
    const uint64_t before = read_counter();
    const uint64_t ns = read_clock_ns(CLOCK_MONOTONIC);
    if (clock != Clock::counter) return {ns, ns};
    const uint64_t width = read_counter() - before;
    if (width >= best_width) continue;
    best = {before + width / 2, ns};
    best_width = width;
  }
  return best;
}

}  // namespace cppbench::probe::trace
