#pragma once

#include "recording/simulation.h"
#include "workflow/cases/focus.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {

struct SimulatedProgram {
  recording::Simulation simulation;
  double iterations = 1;  // of a case
  std::size_t ranks = 0;
};

/// Runs a side's timed program, or one case of it, under Valgrind's callgrind. Fails with the cause.
SimulatedProgram simulate(Workbench& workbench, project::Side side, device::Launch launch,
                          const std::optional<CaseFocus>& focus);

}  // namespace cppbench::workflow
