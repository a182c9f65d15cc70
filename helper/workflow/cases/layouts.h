#pragma once

#include <optional>
#include <vector>

#include "workflow/cases/case.h"

namespace cppbench::workflow {

/// Defines the program for timed runs; see ProgramSide::layouts. What cannot be made equal for the two sides
/// of a comparison is drawn anew for each pair, and so becomes noise.
BySide<std::vector<device::ProgramId>> define_layouts(device::Agent& agent, device::Launch candidate,
                                                      std::optional<device::Launch> baseline);

}  // namespace cppbench::workflow
