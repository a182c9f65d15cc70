#pragma once

#include <string>

#include "analysis/profile.h"

namespace cppbench::report {

/// speedscope's JSON: one profile for the weight of one run, and one for its waiting time.
std::string to_speedscope(const analysis::Profile& profile);

}  // namespace cppbench::report
