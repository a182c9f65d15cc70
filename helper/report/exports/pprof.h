#pragma once

#include <string>

#include "analysis/profile.h"

namespace cppbench::report {

/// A gzipped profile.proto: the samples, and the weight and waiting time of one run.
std::string to_pprof(const analysis::Profile& profile);

}  // namespace cppbench::report
