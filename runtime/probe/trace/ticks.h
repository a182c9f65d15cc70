#pragma once

#include <stdint.h>

#include "format/trace.h"

#pragma GCC visibility push(hidden)
namespace cppbench::probe::trace {

/// The CPU's counter, or 0 where a program may not read one.
__attribute__((always_inline)) inline uint64_t read_counter() {
#if defined(__x86_64__) || defined(__i386__)
  return __builtin_ia32_rdtsc();
#elif defined(__aarch64__)
  uint64_t ticks;
  __asm__ __volatile__("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#else
  return 0;
#endif
}

/// The counter if it runs at one rate and agrees across cores, else the monotonic clock.
format::trace::Clock steadiest_clock();

/// Until this is called the C library may not be ready, so the two below ask the kernel.
void trust_c_library();

uint64_t read_ticks(format::trace::Clock clock);
int current_cpu();

/// Within a factor of three: enough to pace the probe's own work.
uint64_t ticks_per_microsecond(format::trace::Clock clock);

format::trace::ClockReading read_both_clocks(format::trace::Clock clock);

}  // namespace cppbench::probe::trace
#pragma GCC visibility pop
