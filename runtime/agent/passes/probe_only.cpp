#include "agent/passes/passes.h"
#include "agent/runner.h"

namespace cppbench::agent {

void record_by_probe(const Job& job) {
  for (const format::PassRow& row : format::kProfilePasses) {
    if (job.request.text("pass") != row.name) continue;
    const ControlFile control(job.folder(), row.pass, job.request.texts("setting"), RingSize::none);
    return job.conversation.reply(Runner(job.conversation).run(job.program(), control, {}).to_message());
  }
  throw Failure("the agent does not know the request '" + job.request.verb() + "'");
}

}  // namespace cppbench::agent
