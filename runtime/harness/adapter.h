#pragma once

#include <stddef.h>
#include <stdint.h>

#include "../format/cases.h"

/// What the probe offers an adapter. An adapter is a header that a variant appends to a harness's own, so it
/// is compiled into the user's sources, with their flags, against whichever version of the harness they use.
///
///   task = cppbench_case_begin(...)
///   while (n = cppbench_case_next_batch())
///     set-up;  start_clock;  resume;  n iterations;  pause;  stop_clock;  end_batch
///   cppbench_case_end()
///
/// The probe is in the executable. To an adapter these are weak, so that a tool built beside it still links.
#ifndef CPPBENCH_PROBE_FUNCTION
#define CPPBENCH_PROBE_FUNCTION extern "C" __attribute__((__weak__, __visibility__("default")))
#endif

namespace cppbench {

/// What a case's author has asked for.
struct CaseWishes {
  uint64_t fixed_iterations;  // 0: any number
  uint64_t warmup_ns;
  bool is_timed_by_harness;  // otherwise the probe's clock counts
};

}  // namespace cppbench

/// Whether this run measures cases. If not, an adapter leaves everything to its harness.
///
/// `mark` is CPPBENCH_CASES_MARK followed by the harness's name. It serves the helper, which finds it among
/// the program's constants and so knows of the cases without running anything.
CPPBENCH_PROBE_FUNCTION bool cppbench_cases_are_wanted(const char* mark);

/// Has `stand_in` called in place of main(). It returns the exit status, or -1 to let main() run after all.
CPPBENCH_PROBE_FUNCTION void cppbench_stand_in_for_main(int (*stand_in)(int, char**));

/// `key` is the same in every run, and cases that share one are told apart by their order. False inside
/// another case: the caller is then a part of that one, and must call nothing else here.
CPPBENCH_PROBE_FUNCTION bool cppbench_case_begin(const char* key, const cppbench::CaseWishes* wishes);
CPPBENCH_PROBE_FUNCTION cppbench::format::cases::Task cppbench_case_task();
CPPBENCH_PROBE_FUNCTION void cppbench_case_end();

/// `skipped` and `failed` end the case's batches.
CPPBENCH_PROBE_FUNCTION void cppbench_case_log(cppbench::format::cases::Entry kind, const char* text,
                                               double value);

/// The iterations to run now, or 0 at the end.
CPPBENCH_PROBE_FUNCTION uint64_t cppbench_case_next_batch();

/// Around the loop. Only the thread that began the case has a clock.
CPPBENCH_PROBE_FUNCTION void cppbench_case_start_clock();
CPPBENCH_PROBE_FUNCTION void cppbench_case_stop_clock();

/// Around what a profile shows of the calling thread. Each thread's calls must alternate.
CPPBENCH_PROBE_FUNCTION void cppbench_case_resume();
CPPBENCH_PROBE_FUNCTION void cppbench_case_pause();

/// The times count only in a case that its harness times.
CPPBENCH_PROBE_FUNCTION void cppbench_case_end_batch(uint64_t iterations, double time_ns, double cpu_ns);
