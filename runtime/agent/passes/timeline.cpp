#include "agent/passes/passes.h"
#include "agent/perf/source.h"
#include "agent/runner.h"
#include "agent/trace/thread_log.h"

namespace cppbench::agent {

void record_timeline(const Job& job) {
  const Program& program = job.program();
  const ControlFile control(job.folder(), format::Pass::timeline, job.request.texts("setting"),
                            RingSize::none);
  Recording recording(job.folder(), program.executable);
  ProbeFeed probe(control, recording, false);

  std::optional<PerfSource> perf;
  try {
    perf.emplace(PerfPlan{}, PerfTarget{}, recording, probe);
  } catch (const PerfRefused& refusal) {
    recording.note(format::Note::switches_not_recorded, refusal.what());
  }
  ThreadLog log(recording);
  TaskPoller poller({&log});
  Watcher* source = perf ? static_cast<Watcher*>(&*perf) : &poller;

  const Run run = Runner(job.conversation).run(program, control, {source, &probe});
  recording.finish();
  job.conversation.reply(run.to_message());
}

}  // namespace cppbench::agent
