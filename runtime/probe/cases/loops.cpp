// The adapter of CPPBENCH_LOOP. A loop's state lives in the caller, where the compiler keeps it in registers.

#include "probe/cases/entry_points.h"

using cppbench::format::cases::Entry;

namespace {
uint64_t running_iterations;
}

/// Whether the loop is a case. If not, its body runs once and it calls nothing else here.
CPPBENCH_PROBE_FUNCTION int cppbench_loop_begin(const char* mark, const char* name) {
  const cppbench::CaseWishes none{};
  if (!cppbench_cases_are_wanted(mark) || !cppbench_case_begin(name, &none)) return 0;
  if (cppbench_case_task() == cppbench::format::cases::Task::list) cppbench_case_log(Entry::name, name, 0);
  running_iterations = 0;
  return 1;
}

/// The iterations to run before the next call, or 0 at the end.
CPPBENCH_PROBE_FUNCTION uint64_t cppbench_loop_next() {
  if (running_iterations != 0) {
    cppbench_case_pause();
    cppbench_case_stop_clock();
    cppbench_case_end_batch(running_iterations, 0, 0);
  }
  running_iterations = cppbench_case_next_batch();
  if (running_iterations != 0) {
    cppbench_case_start_clock();
    cppbench_case_resume();
  }
  return running_iterations;
}

CPPBENCH_PROBE_FUNCTION void cppbench_loop_end(int is_complete) {
  if (is_complete == 0) {
    cppbench_case_log(Entry::failed,
                      "its body left the loop, by break, return, goto or an exception. Every iteration must "
                      "run to its end.",
                      0);
  }
  cppbench_case_end();
}
