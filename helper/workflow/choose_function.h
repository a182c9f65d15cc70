#pragma once

#include "analysis/annotate/kept_code.h"

namespace cppbench::workflow {

/// The function that a user's name means, or number `pick` of those that it may mean. Fails with a list of
/// them.
std::uint32_t choose_function(const analysis::KeptCode& code, const std::string& name, int pick);

}  // namespace cppbench::workflow
