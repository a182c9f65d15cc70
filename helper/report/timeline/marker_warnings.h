#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"

namespace cppbench::report {

/// What the program's own markers got wrong, and what makes their figures doubtful.
std::vector<std::string> marker_warnings(const analysis::timeline::Timeline& timeline);

}  // namespace cppbench::report
