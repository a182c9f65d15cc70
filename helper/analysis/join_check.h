#pragma once

#include "analysis/profile.h"

namespace cppbench::analysis {

/// A standing check of the join of samples and counts. A sampled function of the user's that has no count,
/// though others of its source file have, was taken for two functions or has lost its hooks. Sets
/// Quality::uncounted_share, and warns if that is worth knowing.
void check_join(Profile& profile);

}  // namespace cppbench::analysis
