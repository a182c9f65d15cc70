#include "agent/passes/passes.h"
#include "agent/runner.h"
#include "agent/trace/system_call_tracer.h"

namespace cppbench::agent {

void record_system_calls(const Job& job) {
  const Program& program = job.program();
  if (program.emulated) throw Failure("under an emulator, ptrace would see the emulator's system calls");
  if (const auto refusal = ptrace_refusal()) throw Failure(*refusal);

  const ControlFile control(job.folder(), format::Pass::syscalls, job.request.texts("setting"),
                            RingSize::for_messages);
  Recording recording(job.folder(), program.executable);
  recording.add_vdso();
  ProbeFeed probe(control, recording, true);
  SystemCallTracer tracer(recording, probe);
  const Run run = Runner(job.conversation).run(program, control, {&tracer, &probe});
  recording.facts().add("has_waits", 1);
  recording.finish();
  job.conversation.reply(run.to_message());
}

}  // namespace cppbench::agent
