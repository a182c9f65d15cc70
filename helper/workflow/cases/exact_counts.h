#pragma once

#include <functional>

#include "workflow/cases/focus.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {

/// Is given the index of a program, and also selects its combination.
using LaunchOf = std::function<device::Launch(std::size_t program, project::Side)>;

/// The metrics with no noise that the gate asks for, which one run of a pass gives for all the timed runs of
/// a case: allocations, and instructions where the warm-ups had no counter for them. Leaves them in each side
/// of each live case.
void count_exactly(Workbench& workbench, std::span<Case> cases, std::span<const CaseProgram> programs,
                   const LaunchOf& launch_of);

}  // namespace cppbench::workflow
