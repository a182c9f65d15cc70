#pragma once

#include <optional>
#include <string>

#include "agent/record/event_file.h"

/// Looking into a thread that ptrace has stopped.
namespace cppbench::agent {

/// ptrace with integers for arguments. Returns whether it worked, with errno set if not.
bool ptrace_request(int request, pid_t tid, std::uintptr_t data = 0);

/// Nothing if ptrace works on our children, or else why it does not and what would help.
std::optional<std::string> ptrace_refusal();

struct TraceeState {
  format::Registers registers{};
  /// The program is of the agent's architecture, and so numbers its system calls as we do.
  bool native = true;
  /// At the entry of a system call.
  std::int64_t call_number = 0;
  std::uint64_t third_argument = 0;
  /// At its exit.
  std::int64_t result = 0;
};
std::optional<TraceeState> read_tracee(pid_t tid);

/// Most calls go on after a stop, but some, such as epoll_wait, fail with EINTR. This makes those go on too.
/// It cannot on Arm, whose kernel has overwritten the first argument by then.
void resume_interrupted_call(pid_t tid);

/// Reads up to the first unreadable page, and returns how much that was.
std::size_t read_memory(pid_t tid, std::uint64_t address, char* into, std::size_t size);

/// Copies the stack that `stack.registers` point to. `top` may be 0, or that of another stack.
void copy_stack(pid_t tid, std::uint64_t top, StackCopy& stack);

}  // namespace cppbench::agent
