#include <fcntl.h>
#include <unistd.h>

#include "agent/passes/passes.h"
#include "agent/perf/source.h"
#include "agent/runner.h"
#include "agent/trace/thread_log.h"
#include "format/trace.h"

namespace cppbench::agent {
namespace {

/// A server that SIGTERM has ended could not say so itself.
void mark_trace_as_finished(const std::string& folder) {
  const Descriptor index(open((folder + "/" + format::trace::kIndexFile).c_str(), O_WRONLY | O_CLOEXEC));
  const std::uint32_t finished = 1;
  if (index &&
      pwrite(index.get(), &finished, sizeof finished, offsetof(format::trace::IndexHeader, finished)) < 0)
    fail_errno("cannot finish the trace");
}

}  // namespace

void record_timeline(const Job& job) {
  const Program& program = job.program();
  const ControlFile control(job.folder(), format::Pass::timeline, job.request.texts("setting"),
                            RingSize::none);
  Recording recording(job.folder(), program.executable);
  ProbeFeed probe(control, recording, false);

  std::optional<PerfSource> perf;
  try {
    perf.emplace(PerfPlan{}, job.perf_target(), recording, probe);
  } catch (const PerfRefused& refusal) {
    recording.note(format::Note::switches_not_recorded, refusal.what());
  }
  ThreadLog log(recording);
  TaskPoller poller({&log});
  Watcher* source = perf ? static_cast<Watcher*>(&*perf) : &poller;

  const Run run = Runner(job.conversation).run(program, control, {source, &probe});
  recording.finish();
  if (run.load && !run.failure) mark_trace_as_finished(job.folder());
  job.conversation.reply(run.to_message());
}

}  // namespace cppbench::agent
