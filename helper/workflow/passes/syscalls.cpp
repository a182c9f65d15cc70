#include "workflow/passes/session.h"

namespace cppbench::workflow {

void run_syscalls_pass(PassSession& session) {
  session.announce(format::Pass::syscalls, "Tracing system calls");
  session.evidence().system_calls =
      session.observe(session.timed_program(true), {.pass = format::Pass::syscalls});
}

}  // namespace cppbench::workflow
