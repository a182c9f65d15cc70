#include "workflow/passes/session.h"
#include "workflow/simulator.h"

namespace cppbench::workflow {

void run_simulate_pass(PassSession& session) {
  session.announce(format::Pass::simulate, "Simulating caches and branches under Valgrind");
  const device::Launch launch =
      session.workbench().prepare(session.side(), project::VariantKind::timed).second;
  const SimulatedProgram run = simulate(session.workbench(), session.side(), launch, session.focus());
  session.workbench().stages().begin("symbols");
  session.evidence().simulated =
      analysis::locate_instructions(run.simulation, run.iterations, session.symbolizer());
}

}  // namespace cppbench::workflow
