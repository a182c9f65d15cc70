#pragma once

#include <functional>

#include "workflow/cases/focus.h"
#include "workflow/workbench.h"

/// The metric `allocations`, which one run of the heap pass gives for all the timed runs of a case.
namespace cppbench::workflow {

bool needs_allocations(const project::Gate& gate);

/// Leaves the count in each side of each live case. A case whose run fails is ended. `launch_of` also selects
/// the program's combination.
void count_allocations(Workbench& workbench, std::span<Case> cases, std::span<const CaseProgram> programs,
                       const std::function<device::Launch(std::size_t program, project::Side)>& launch_of);

}  // namespace cppbench::workflow
