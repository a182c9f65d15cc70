#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "analysis/bench/result.h"

namespace cppbench::analysis {

/// The number of runs at the check that follows the one at `runs`: a tenth more.
std::size_t next_stability_check(std::size_t runs);

/// Why the median is not stable; nothing if it is. It is stable when its interval lies within the precision
/// and the halves show no drift, now and at the two checks before.
std::optional<std::string> instability_of(std::span<const double> series, double precision_percent);

/// All but the facts of the build. There is at least one run.
SideResult summarize_runs(Runs warmups, Runs runs, const Metrics& metrics, double precision_percent,
                          StopCause stopped_by);

}  // namespace cppbench::analysis
