// Takes one case at a time through the batches that its order asks for. See harness/adapter.h.

#include <pthread.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "format/ranks.h"
#include "probe/cases/entry_points.h"
#include "probe/cases/orders.h"
#include "probe/common/lifecycle.h"
#include "probe/common/ring_writer.h"
#include "probe/common/session.h"
#include "probe/common/system_call.h"

namespace cppbench::probe {

namespace cases {
namespace {

using format::cases::Entry;
using format::cases::Task;

struct RunningBatch {
  uint64_t asked;
  bool is_measured;  // otherwise a warm-up, or the single run of a case that is not measured
  bool is_profiled;
  uint64_t began_ns;
  // Clocks hold the sum of their stops minus the sum of their starts.
  uint64_t loop_ns;
  uint64_t cpu_ns;
  uint64_t waits;
  bool clock_runs;
  uint64_t narrowed_ns;
  int narrowed_depth;
};

struct OpenCase {
  format::cases::Order order;
  CaseWishes wishes;
  pthread_t thread;
  uint64_t began_ns;
  uint32_t warm_ups;
  uint32_t batches;
  uint32_t repeats;     // of starved batches
  uint64_t next_trial;  // the iterations of the next batch that calibrates, or that tries the pace
  bool is_in_step;      // with other ranks, so no clock may decide how often the body runs
  bool is_finished;
  bool is_narrowed;  // its body calls CPPBENCH_START
  RunningBatch batch;
};

bool is_open;
OpenCase open;

bool is_own_thread() {
  return __atomic_load_n(&is_open, __ATOMIC_ACQUIRE) && pthread_equal(open.thread, pthread_self()) != 0;
}

bool is_timed() { return open.order.task == Task::calibrate || open.order.task == Task::measure; }

void log(Entry kind, double value, const void* text, size_t size) {
  append_to_log({open.order.id, value, kind, static_cast<uint32_t>(size)}, text);
}

bool tries_pace() {
  return open.order.task == Task::measure && open.order.wanted_ns != 0 && open.wishes.fixed_iterations == 0 &&
         !open.is_in_step;
}

bool wants_warm_up() {
  if (tries_pace()) return true;
  // The harness would run a fixed number of iterations cold.
  const bool has_first = open.wishes.fixed_iterations == 0 &&
                         (open.order.task == Task::calibrate || open.order.warmup_iterations != 0);
  return open.batches == 0 && ((has_first && open.warm_ups == 0) ||
                               (!open.is_in_step && now_ns() - open.began_ns < open.wishes.warmup_ns));
}

uint64_t iterations_to_ask(bool is_warm_up) {
  if (open.wishes.fixed_iterations != 0) return open.wishes.fixed_iterations;
  if (open.order.task == Task::calibrate || tries_pace()) return open.next_trial;
  return is_warm_up && open.order.warmup_iterations != 0 ? open.order.warmup_iterations
                                                         : open.order.iterations;
}

/// How often a thread of the process has blocked.
uint64_t waits_so_far() {
  // The kernel's struct, which the C library's differs from where time_t is wider than long.
  struct {
    long times_and_other_counts[16];
    long voluntary_switches;
    long involuntary_switches;
  } usage{};
  system_call(SYS_getrusage, RUSAGE_SELF, &usage);
  return static_cast<uint64_t>(usage.voluntary_switches);
}

/// A batch that never blocked should have had a core all the time.
bool was_starved() { return open.batch.waits == 0 && open.batch.cpu_ns < open.batch.loop_ns / 10 * 9; }

/// A batch that is shorter than the scheduler's slice may well run undisturbed the next time. A fixed number
/// of iterations is meant to run cold.
bool is_worth_repeating() {
  constexpr uint64_t kSliceNs = 3'000'000;
  constexpr uint32_t kMostRepeats = 3;
  return pass() == Pass::timing && open.batch.is_measured && open.wishes.fixed_iterations == 0 &&
         open.batch.cpu_ns < kSliceNs && open.repeats < kMostRepeats && !open.is_in_step;
}

double empty_loop_ns() {
  constexpr int kIterations = 20'000;
  uint64_t least = ~uint64_t{0};
  for (int attempt = 0; attempt < 3; ++attempt) {
    const uint64_t began = now_ns();
#pragma GCC unroll 1
    for (int left = kIterations; left != 0; --left) __asm__ __volatile__("");
    const uint64_t took = now_ns() - began;
    least = took < least ? took : least;
  }
  return static_cast<double>(least) / kIterations;
}

/// Plans the next trial. False once this one is long enough to tell how many iterations a batch needs.
bool continues_calibration(const format::cases::Batch& batch) {
  const double paced_ns = format::cases::paced_ns(batch);
  const auto wanted_ns = static_cast<double>(open.order.wanted_ns);
  const uint64_t most = open.is_in_step ? open.order.iterations : format::cases::kMostIterations;
  if (open.wishes.fixed_iterations != 0 || batch.asked >= most ||
      (!open.is_in_step && paced_ns >= wanted_ns / 2)) {
    log(Entry::empty_loop, empty_loop_ns(), nullptr, 0);
    return false;
  }
  // An iteration may cost more in a longer batch, so no step is a leap in the dark.
  constexpr double kMostGrowth = 10;
  const double growth =
      !open.is_in_step && paced_ns * kMostGrowth > wanted_ns ? wanted_ns / paced_ns : kMostGrowth;
  const auto iterations = static_cast<uint64_t>(static_cast<double>(batch.asked) * growth);
  open.next_trial = iterations < most ? iterations : most;
  return true;
}

/// With hooks, a body that the optimiser had deleted or hoisted can be a billion times slower. So the warm-up
/// grows in steps, and the batch is cut to what fits the order's time.
void follow_pace(const format::cases::Batch& trial) {
  constexpr uint64_t kGrowth = 100;
  format::cases::Order& order = open.order;
  const auto wanted_ns = static_cast<double>(order.wanted_ns);
  if (trial.asked < order.warmup_iterations && trial.loop_ns * kGrowth < wanted_ns) {
    open.next_trial =
        trial.asked * kGrowth < order.warmup_iterations ? trial.asked * kGrowth : order.warmup_iterations;
    return;
  }
  const double fitting = wanted_ns / trial.loop_ns * static_cast<double>(trial.asked);
  if (fitting < static_cast<double>(order.iterations)) order.iterations = static_cast<uint64_t>(fitting) + 1;
  order.wanted_ns = 0;
}

void set_thread_paused(bool paused) {
  on_thread_pauses(paused);
  RingEntry(0).send_from_thread(paused ? format::EntryKind::thread_pauses
                                       : format::EntryKind::thread_resumes);
}

/// perf stops copying a stack at a page that was never touched, and a harness's frames hold several.
[[gnu::noinline]] void touch_stack() {
  constexpr size_t kSmallestPage = 4096;
  char pages[8 * kSmallestPage];
  for (size_t offset = 0; offset < sizeof pages; offset += kSmallestPage) pages[offset] = 0;
  __asm__ __volatile__("" : : "r"(pages) : "memory");
}

void leave_narrowed_part() {
  open.batch.narrowed_ns += now_ns();
  open.batch.narrowed_depth = 0;
  if (open.batch.is_profiled) close_region();
}

}  // namespace
}  // namespace cases

void narrow_case(bool starts) {
  using cases::open;
  if (!cases::is_own_thread() || open.wishes.is_timed_by_harness || !open.batch.clock_runs) return;
  if (!starts) {
    if (open.batch.narrowed_depth == 1) return cases::leave_narrowed_part();
    open.batch.narrowed_depth -= open.batch.narrowed_depth > 0 ? 1 : 0;
  } else if (open.batch.narrowed_depth++ == 0) {
    // A profiled batch comes after a warm-up, and so knows already that the whole loop is no region.
    open.is_narrowed = true;
    if (open.batch.is_profiled) open_region();
    open.batch.narrowed_ns -= now_ns();
  }
}

}  // namespace cppbench::probe

using namespace cppbench::probe;
using cases::open;

bool cppbench_cases_are_wanted(const char* /*mark*/) {
  if (control().case_orders == 0) return false;
  // A library's constructors may come before the probe's, when the run has no owner yet.
  const int owner = __atomic_load_n(&control().run.owner, __ATOMIC_RELAXED);
  return owner == 0 || owner == process_id();
}

bool cppbench_case_begin(const char* key, const cppbench::CaseWishes* wishes) {
  if (__atomic_exchange_n(&cases::is_open, true, __ATOMIC_ACQ_REL)) return false;
  open = {};
  open.order = cases::order_for(key);
  open.wishes = *wishes;
  open.thread = pthread_self();
  open.next_trial = 1;
  open.is_in_step = setting(cppbench::format::ranks::kInStepSetting) != nullptr;
  open.is_finished = open.order.task == cases::Task::omit;
  open.began_ns = now_ns();
  control().run.open_case = open.order.id;
  return true;
}

cppbench::format::cases::Task cppbench_case_task() { return open.order.task; }

void cppbench_case_end() {
  // An exception may have left the loop.
  if (open.batch.is_profiled) {
    while (inside_region()) close_region();
  }
  control().run.open_case = 0;
  __atomic_store_n(&cases::is_open, false, __ATOMIC_RELEASE);
}

void cppbench_case_log(cases::Entry kind, const char* text, double value) {
  if (kind == cases::Entry::skipped || kind == cases::Entry::failed) open.is_finished = true;
  cases::log(kind, value, text, strlen(text));
}

uint64_t cppbench_case_next_batch() {
  if (open.is_finished) return 0;
  open.batch = {};
  if (!cases::is_timed()) {
    open.is_finished = true;
    return 1;
  }
  if (open.wishes.is_timed_by_harness && pass() == Pass::samples) cases::touch_stack();
  open.batch.is_measured = !cases::wants_warm_up();
  open.batch.is_profiled = open.batch.is_measured && pass() != Pass::timing;
  open.batch.asked = cases::iterations_to_ask(!open.batch.is_measured);
  open.batch.began_ns = control().run.batch_began_ns = now_ns();
  return open.batch.asked;
}

void cppbench_case_start_clock() {
  if (!cases::is_own_thread() || !cases::is_timed()) return;
  open.batch.clock_runs = true;
  open.batch.waits -= cases::waits_so_far();
  open.batch.cpu_ns -= read_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  open.batch.loop_ns -= now_ns();
}

void cppbench_case_stop_clock() {
  if (cases::is_own_thread() && open.batch.clock_runs) {
    if (open.batch.narrowed_depth > 0) cases::leave_narrowed_part();
    open.batch.loop_ns += now_ns();
    open.batch.cpu_ns += read_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    open.batch.waits += cases::waits_so_far();
    open.batch.clock_runs = false;
  }
  if (open.batch.is_profiled && open.wishes.is_timed_by_harness) cases::set_thread_paused(false);
}

void cppbench_case_resume() {
  if (!open.batch.is_profiled || open.is_narrowed) return;
  if (open.wishes.is_timed_by_harness) cases::set_thread_paused(false);
  open_region();
}

// The region stays open while another of the harness's threads runs, so this one is also set aside by itself.
void cppbench_case_pause() {
  if (!open.batch.is_profiled || open.is_narrowed) return;
  close_region();
  if (open.wishes.is_timed_by_harness) cases::set_thread_paused(true);
}

void cppbench_case_end_batch(uint64_t iterations, double time_ns, double cpu_ns) {
  if (!cases::is_timed()) return;
  if (iterations == 0 || open.batch.clock_runs)
    return cppbench_case_log(cases::Entry::failed, "it did not run its loop to the end", 0);
  const auto loop_ns = static_cast<double>(open.batch.loop_ns);
  cppbench::format::cases::Batch batch{open.batch.asked,
                                       iterations,
                                       time_ns,
                                       cpu_ns,
                                       loop_ns,
                                       static_cast<double>(now_ns() - open.batch.began_ns),
                                       cases::was_starved()};
  if (!open.wishes.is_timed_by_harness) {
    batch.time_ns = open.is_narrowed ? static_cast<double>(open.batch.narrowed_ns) : loop_ns;
    batch.cpu_ns = open.is_narrowed ? -1 : static_cast<double>(open.batch.cpu_ns);
  }
  if (batch.was_starved && cases::is_worth_repeating()) {
    ++open.repeats;
    open.batch.is_measured = false;
  }
  cases::log(open.batch.is_measured ? cases::Entry::batch : cases::Entry::warm_up, 0, &batch, sizeof batch);

  if (!open.batch.is_measured) {
    ++open.warm_ups;
    if (cases::tries_pace()) cases::follow_pace(batch);
  } else if (++open.batches; open.order.task == cases::Task::calibrate) {
    open.is_finished = !cases::continues_calibration(batch);
  } else {
    open.is_finished = open.batches >= open.order.batches;
  }
}
