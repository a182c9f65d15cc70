#pragma once

#include "analysis/observations.h"
#include "analysis/profile.h"
#include "analysis/ranks/rank_profile.h"

namespace cppbench::analysis {

/// From samples of CPU time in several ranks, and the recording that gave the profile its waits, if any did.
RankProfile divide_among_ranks(const Observations& sampled, const Observations* waits,
                               const Profile& profile);

}  // namespace cppbench::analysis
