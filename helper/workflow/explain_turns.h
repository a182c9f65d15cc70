#pragma once

#include "analysis/profile_diff.h"
#include "workflow/cases/case.h"
#include "workflow/passes/session.h"

namespace cppbench::workflow {

/// Samples the two sides in turns, for what makes up the `metric` that regressed, and ranks the functions
/// that changed. Where those are a profile's usual samples, the sessions keep them.
analysis::ProfileDiff compare_in_turns(const BySide<PassSession*>& sessions,
                                       const analysis::BenchResult& result, const std::string& metric);

}  // namespace cppbench::workflow
