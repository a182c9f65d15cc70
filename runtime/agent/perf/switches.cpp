#include "agent/perf/switches.h"

namespace cppbench::agent {

void TimeOnCpu::leaves(const Moment& at) {
  const auto found = since_.find(at.cpu);
  if (found == since_.end()) return;
  const PhaseTimes stay = phases_.since(found->second, at.time);
  for (std::size_t phase = 0; phase < PhaseTimes::kPhases; ++phase)
    total_.amounts[phase] += stay.amounts[phase];
  since_.erase(found);
}

void TimeOnCpu::all_leave(Nanoseconds time) {
  while (!since_.empty()) leaves({time, {}, since_.begin()->first});
}

void SwitchWaits::save_stack(pid_t tid, const StackView& stack) {
  StackCopy& copy = threads_[tid].stack;
  copy.registers = stack.registers;
  copy.memory = stack.memory;
}

void SwitchWaits::switched(const Moment& at, format::ThreadState state) {
  const auto found = threads_.find(at.task.tid);
  if (found == threads_.end()) return;
  Thread& thread = found->second;
  if (state == format::ThreadState::blocked) {
    thread.blocked_at = recording_.phases().read(at.time);
  } else if (const auto blocked_at = std::exchange(thread.blocked_at, std::nullopt)) {
    recording_.wait(at, thread.stack.view(), recording_.phases().since(*blocked_at, at.time));
  }
}

}  // namespace cppbench::agent
