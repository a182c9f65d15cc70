#include "workflow/passes/session.h"

namespace cppbench::workflow {

device::RecordRequest sampling_request(PassSession& session) {
  const project::ProfilePlan& plan = session.plan();
  return {.pass = format::Pass::samples,
          .sampler = plan.sampler,
          .event = plan.event,
          .wanted_samples = static_cast<std::uint64_t>(plan.samples),
          .max_time_s = session.sampling_seconds(),
          .needs_waits = !plan.passes.contains(format::Pass::syscalls)};
}

void run_samples_pass(PassSession& session) {
  session.announce(format::Pass::samples, "Sampling");
  session.evidence().sampled = session.observe(session.timed_program(false), sampling_request(session));
}

}  // namespace cppbench::workflow
