#include "probe/common/lifecycle.h"

#include <time.h>

#include "probe/cases/entry_points.h"
#include "probe/common/identity.h"
#include "probe/common/peak_memory.h"
#include "probe/common/ring_writer.h"
#include "probe/common/session.h"
#include "probe/common/stagger.h"
#include "probe/common/system_call.h"
#include "probe/common/timer_sampler.h"

extern "C" {
extern char** environ;
int __cxa_atexit(void (*handler)(void*), void* argument, void* module);
int __real_main(int argc, char** argv, char** environment);
[[noreturn]] void __real_exit(int status);
[[noreturn]] void __real__exit(int status);
[[noreturn]] void __real__Exit(int status);
[[noreturn]] void __real_quick_exit(int status);

// The simulator knows these by name, and counts from a call of the first to one of the second. Their bodies
// differ, or a linker might fold them.
[[gnu::noinline, gnu::used]] void cppbench_simulation_begins() { __asm__ __volatile__(""); }
[[gnu::noinline, gnu::used]] void cppbench_simulation_ends() { __asm__ __volatile__("nop"); }
}

namespace cppbench::probe {

[[gnu::weak]] void on_main_begins() {}
[[gnu::weak]] void on_main_ends() {}
[[gnu::weak]] void on_region_changes(bool /*inside*/) {}
[[gnu::weak]] void on_thread_pauses(bool /*paused*/) {}

uint64_t now_ns() {
  // Some machines answer with a system call, which the syscalls pass must know to be ours.
  if (pass() == Pass::syscalls) return read_clock_ns(CLOCK_MONOTONIC);
  timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return static_cast<uint64_t>(time.tv_sec) * 1'000'000'000 + time.tv_nsec;
}

namespace {

using format::EntryKind;

/// A child inherits this, and so knows that the main() on its stack is not its own.
int process_in_main;

int (*stand_in_for_main)(int, char**);

bool is_timed_process() { return control().run.owner == remembered_process_id(); }

// Bionic hands constructors no arguments, so the environment comes from its global.
[[gnu::constructor(101)]] void start_probe() {
  attach(environ);
  if (pass() == Pass::none) return;
  format::RunState& run = control().run;
  remember_process();
  int32_t nobody = 0;
  __atomic_compare_exchange_n(&run.owner, &nobody, process_id(), false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  if (pass() == Pass::samples) start_sampling(environ);
}

/// The one thing that we ask of the kernel after start-up. If that kills the program, the agent finds the
/// mark, and runs it again without the question.
void report_peak_memory() {
  if (pass() != Pass::timing || control().omits_peak != 0) return;
  __atomic_store_n(&control().run.peak_kib, format::kAskingForPeak, __ATOMIC_SEQ_CST);
  control().run.peak_kib = peak_memory_kib();
}

void end_main(int (*identify)()) {
  if (pass() == Pass::none) return;
  const uint64_t now = now_ns();
  report_thread_end();
  if (__atomic_load_n(&process_in_main, __ATOMIC_RELAXED) == 0) return;
  int process = identify();
  if (!__atomic_compare_exchange_n(&process_in_main, &process, 0, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    return;
  if (control().run.owner == process) {
    if (pass() == Pass::simulate && (control().run.narrowed == 0 || inside_region()))
      cppbench_simulation_ends();
    control().run.main_ended_ns = now;
    RingEntry(0).send(EntryKind::main_ends, now);
    report_peak_memory();
  }
  on_main_ends();
}

void end_main_by_exit(void* /*unused*/ = nullptr) { end_main(exiting_process_id); }

void begin_main() {
  if (pass() == Pass::none) return;
  process_in_main = remembered_process_id();
  // The linker cannot redirect a shared library's call of exit.
  __cxa_atexit(end_main_by_exit, nullptr, nullptr);
  on_main_begins();

  format::RunState& run = control().run;
  // A program that replaces itself with exec is timed from its first main.
  if (run.owner != process_in_main || run.main_began_ns != 0) return;
  now_ns();  // pays for the clock's page faults
  stagger();
  const RingEntry entry(0);
  run.main_began_ns = now_ns();
  entry.send(EntryKind::main_begins, run.main_began_ns);
  if (pass() == Pass::simulate) cppbench_simulation_begins();
}

}  // namespace

void open_region() {
  if (control().server != format::Server::no) {
    control().server = format::Server::with_marks;
    return;
  }
  if (!is_timed_process()) return;
  format::RunState& run = control().run;
  __atomic_store_n(&run.narrowed, 1, __ATOMIC_RELAXED);
  if (__atomic_fetch_add(&run.open_regions, 1, __ATOMIC_RELAXED) != 0) return;
  on_region_changes(true);
  const RingEntry entry(0);
  const uint64_t now = now_ns();
  __atomic_fetch_sub(&run.region_ns, now, __ATOMIC_RELAXED);
  entry.send(EntryKind::region_begins, now);
  if (pass() == Pass::simulate) cppbench_simulation_begins();
}

void close_region() {
  if (!inside_region() || control().server != format::Server::no) return;
  const uint64_t now = now_ns();
  if (!is_timed_process()) return;
  format::RunState& run = control().run;
  int32_t open = __atomic_load_n(&run.open_regions, __ATOMIC_RELAXED);
  while (open > 0 && !__atomic_compare_exchange_n(&run.open_regions, &open, open - 1, true, __ATOMIC_RELAXED,
                                                  __ATOMIC_RELAXED)) {
  }
  if (open != 1) return;
  if (pass() == Pass::simulate) cppbench_simulation_ends();
  __atomic_fetch_add(&run.region_ns, now, __ATOMIC_RELAXED);
  RingEntry(0).send(EntryKind::region_ends, now);
  on_region_changes(false);
}

}  // namespace cppbench::probe

extern "C" {

void cppbench_start() {
  using namespace cppbench::probe;
  control().case_orders != 0 ? narrow_case(true) : open_region();
}

void cppbench_stop() {
  using namespace cppbench::probe;
  control().case_orders != 0 ? narrow_case(false) : close_region();
}

void cppbench_stand_in_for_main(int (*stand_in)(int, char**)) {
  cppbench::probe::stand_in_for_main = stand_in;
}

int __wrap_main(int argc, char** argv, char** environment) {
  cppbench::probe::begin_main();
  const auto stand_in = cppbench::probe::stand_in_for_main;
  int status = stand_in != nullptr ? stand_in(argc, argv) : -1;
  if (status < 0) status = __real_main(argc, argv, environment);
  cppbench::probe::end_main(cppbench::probe::remembered_process_id);
  return status;
}

// These are weak, because a program's tests may wrap the same functions.
[[gnu::weak]] void __wrap_exit(int status) {
  cppbench::probe::end_main_by_exit();
  __real_exit(status);
}

[[gnu::weak]] void __wrap__exit(int status) {
  cppbench::probe::end_main_by_exit();
  __real__exit(status);
}

[[gnu::weak]] void __wrap__Exit(int status) {
  cppbench::probe::end_main_by_exit();
  __real__Exit(status);
}

[[gnu::weak]] void __wrap_quick_exit(int status) {
  cppbench::probe::end_main_by_exit();
  __real_quick_exit(status);
}
}
