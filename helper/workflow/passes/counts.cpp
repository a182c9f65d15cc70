#include "symbols/hand_overs.h"
#include "workflow/passes/session.h"

namespace cppbench::workflow {

void run_counts_pass(PassSession& session) {
  const device::ProgramId program = session.instrumented_program();
  session.announce(format::Pass::counts, "Counting calls");
  device::RecordRequest request{.pass = format::Pass::counts};
  if (const auto limit = session.plan().max_contexts)
    request.probe_settings.push_back(fmt::format("MAX_CONTEXTS={}", *limit));
  const device::Recorded recorded = session.workbench().agent().record(program, request);
  recording::Counts counts = recording::read_counts(recorded.folder);
  session.check_run(recorded, counts.notes);
  symbols::discount_hand_overs(counts, session.symbolizer());
  session.evidence().counts = std::move(counts);
}

}  // namespace cppbench::workflow
