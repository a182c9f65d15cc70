#pragma once

#include <span>
#include <vector>

#include "device/run_result.h"
#include "recording/trace/rank.h"

namespace cppbench::workflow {

/// Puts each rank on the clock of the agent that started the launcher. Ranks that read one clock get one
/// line, from the readings of them all, so that they stay exactly in step with each other.
std::vector<recording::trace::Rank> align_ranks(std::span<const device::Rank> ranks);

}  // namespace cppbench::workflow
