#pragma once

#include <string>

#include "analysis/bench/suite.h"

namespace cppbench::report {

/// A figure for each fitted exponent: the time against the size, both on logarithmic axes, where a power is a
/// straight line.
std::string scaling_plots(const analysis::Suite& suite);

}  // namespace cppbench::report
