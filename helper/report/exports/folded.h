#pragma once

#include <string>
#include <string_view>

#include "analysis/profile.h"

namespace cppbench::report {

/// One line for each stack, root first, with its weight in one run. `weight` names a figure of the heap, or
/// is empty for the sampled event.
std::string to_folded(const analysis::Profile& profile, std::string_view weight = {});

}  // namespace cppbench::report
