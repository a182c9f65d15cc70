// The passes in which the program, or what launches it, does all the work and writes its own file.
#include "agent/passes/passes.h"
#include "agent/runner.h"

namespace cppbench::agent {
namespace {

void run_with_probe(const Job& job, format::Pass pass) {
  const ControlFile control(job.folder(), pass, job.request.texts("setting"), RingSize::none);
  const Run run = Runner(job.conversation).run(job.program(), control, {});
  job.conversation.reply(run.to_message());
}

}  // namespace

void record_counts(const Job& job) { run_with_probe(job, format::Pass::counts); }
void record_heap(const Job& job) { run_with_probe(job, format::Pass::heap); }
void record_simulation(const Job& job) { run_with_probe(job, format::Pass::simulate); }

}  // namespace cppbench::agent
