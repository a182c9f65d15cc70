#pragma once

#include <string>

#include "analysis/profile.h"

namespace cppbench::report {

/// The call graph of one run, for KCachegrind and callgrind_annotate.
std::string to_callgrind(const analysis::Profile& profile);

}  // namespace cppbench::report
