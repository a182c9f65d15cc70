#pragma once

#include <map>
#include <optional>

#include "analysis/heap/heap_stacks.h"
#include "analysis/observations.h"
#include "analysis/profile.h"
#include "analysis/simulated.h"
#include "recording/counts.h"
#include "symbols/symbolizer.h"

namespace cppbench::analysis {

/// A second counted run, to see whether the program does the same work each time.
struct Recount {
  std::optional<recording::Counts> counts;  // missing for a program that is too long to run again
  double slowdown = 1;                      // the CPU time of the first, over that of a plain run
};

/// What the passes found. Any of them may be missing.
struct Evidence {
  std::optional<Observations> sampled;
  std::optional<recording::Counts> counts;
  std::optional<Recount> recount;
  std::optional<Observations> system_calls;
  std::optional<SimulatedRun> simulated;
  std::optional<HeapObservations> heap;
  std::map<symbols::FunctionId, CallDurations> traced;
};

/// Joins the passes by function identity into one profile of one run.
Profile join_passes(const Evidence& evidence, symbols::Symbolizer& symbolizer);

}  // namespace cppbench::analysis
