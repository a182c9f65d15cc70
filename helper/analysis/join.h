#pragma once

#include <map>
#include <optional>

#include "analysis/observations.h"
#include "analysis/profile.h"
#include "recording/counts.h"
#include "symbols/symbolizer.h"

namespace cppbench::analysis {

/// What the passes found. Any of them may be missing.
struct Evidence {
  std::optional<Observations> sampled;
  std::optional<recording::Counts> counts;
  std::optional<Observations> system_calls;
  std::map<symbols::FunctionId, CallDurations> traced;
};

/// Joins the passes by function identity into one profile of one run.
Profile join_passes(const Evidence& evidence, symbols::Symbolizer& symbolizer);

}  // namespace cppbench::analysis
