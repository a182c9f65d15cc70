#include "agent/trace/wait_sampler.h"

#include <unistd.h>

#include "agent/trace/tracee.h"

namespace cppbench::agent {
namespace {

/// /proc/<tid>/syscall is "running", or ends with the two registers in hex.
std::optional<format::Registers> registers_of_blocked(TaskId task) {
  const std::string text = read_text(task_file(task, "syscall"));
  const std::size_t pc = text.rfind(" 0x");
  const std::size_t sp = pc == std::string::npos || pc == 0 ? std::string::npos : text.rfind(" 0x", pc - 1);
  if (sp == std::string::npos) return std::nullopt;
  constexpr std::uint32_t kStackPointer = 7;
  format::Registers registers{
      {}, leading_number(text.substr(pc + 3), 16), 1U << kStackPointer, kStackPointer};
  registers.values[kStackPointer] = leading_number(text.substr(sp + 3), 16);
  return registers;
}

}  // namespace

bool WaitSampler::is_available() {
#if defined(__x86_64__)
  return registers_of_blocked({getpid(), getpid()}).has_value();
#else
  return false;
#endif
}

void WaitSampler::task_seen(const PolledTask& task, Nanoseconds now) {
  if (task.stat.state != 'S' && task.stat.state != 'D') return task_gone(task.id, now);
  const Moment at{now, task.id, -1};
  const auto [entry, is_new] = blocked_.try_emplace(task.id.tid);
  StackCopy& stack = entry->second;
  if (is_new || task.has_run) {
    stack.registers = registers_of_blocked(task.id);
    if (!stack.registers) return task_gone(task.id, now);
    copy_stack(task.id.tid, task.stat.first_stack_top, stack);
    recording_.refresh_maps(at, 20 * kMillisecond);
  }
  if (last_look_) recording_.wait(at, stack.view(), recording_.phases().since(*last_look_, now));
}

void WaitSampler::task_gone(TaskId task, Nanoseconds /*now*/) { blocked_.erase(task.tid); }

bool WaitSampler::look_done(Nanoseconds now) {
  last_look_ = recording_.phases().read(now);
  return true;
}

}  // namespace cppbench::agent
