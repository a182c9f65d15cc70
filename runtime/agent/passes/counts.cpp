#include "agent/passes/passes.h"
#include "agent/runner.h"

namespace cppbench::agent {

void record_counts(const Job& job) {
  const ControlFile control(job.folder(), format::Pass::counts, job.request.texts("setting"), RingSize::none);
  const Run run = Runner(job.conversation).run(job.program(), control, {});
  job.conversation.reply(run.to_message());
}

}  // namespace cppbench::agent
