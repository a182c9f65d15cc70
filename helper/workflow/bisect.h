#pragma once

#include <string>

#include "workflow/command.h"

namespace cppbench::workflow {

/// `cppbench bisect`, on a range GOOD..BAD. Returns false if it can blame no commit, after it has said why.
bool bisect_range(const BenchmarkChoice& choice, const std::string& range, const Presentation& presentation);

}  // namespace cppbench::workflow
