#pragma once

#include "analysis/profile.h"

namespace cppbench::analysis {

/// Audits a finished profile: self weights sum to the total in both the tree and the function table, no child
/// exceeds its parent, and no function exceeds the whole, as one that counted recursion twice would.
std::uint64_t count_balance_breaches(const Profile& profile);

}  // namespace cppbench::analysis
