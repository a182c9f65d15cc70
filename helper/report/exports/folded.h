#pragma once

#include <string>

#include "analysis/profile.h"

namespace cppbench::report {

/// One line for each stack, root first, with its weight in one run.
std::string to_folded(const analysis::Profile& profile);

}  // namespace cppbench::report
