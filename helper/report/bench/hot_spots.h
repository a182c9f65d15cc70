#pragma once

#include <string>

#include "analysis/profile.h"
#include "report/bench/grid.h"

namespace cppbench::report {

inline constexpr std::size_t kFunctionsShown = 8;

/// A duration, or a count of some other event.
std::string cost_amount(double value, bool is_time);

/// The functions that cost most, with the library code that they call.
Grid hot_spot_grid(const analysis::Profile& profile);

}  // namespace cppbench::report
