#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"
#include "support/warning.h"

namespace cppbench::report {

/// What the program's own markers got wrong, and what makes their figures doubtful.
Warnings marker_warnings(const analysis::timeline::Timeline& timeline);

}  // namespace cppbench::report
