#pragma once

#include <functional>

#include "analysis/profile_diff.h"

namespace cppbench::analysis {

/// One side's samples, taken in turns with the other's. All come from one symbolizer.
struct SampledTurns {
  Profile whole;
  std::vector<Profile> turns;
};

/// Is given a function as the baseline and as the candidate have it. One of them may be null.
using CodeComparison = std::function<bool(const symbols::Function* before, const symbols::Function* after)>;

/// The changes in time and in waits that stand out from the spread between the turns, the likeliest cause of
/// a regression first. `true_ratio`, of after's total to before's, is known where paired runs measured it,
/// and takes the machine's changing speed out of each turn.
ProfileDiff diff_turns(const SampledTurns& before, const SampledTurns& after,
                       std::optional<double> true_ratio, const CodeComparison& code_differs);

}  // namespace cppbench::analysis
