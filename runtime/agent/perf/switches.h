#pragma once

#include <optional>
#include <unordered_map>

#include "agent/record/recording.h"

/// Two uses of the kernel's context switches.
namespace cppbench::agent {

/// Adds up the time that the program's threads were on a CPU.
class TimeOnCpu {
 public:
  explicit TimeOnCpu(const PhaseClock& phases) : phases_(phases) {}

  void arrives(const Moment& at) { since_.try_emplace(at.cpu, phases_.read(at.time)); }
  void leaves(const Moment& at);
  void all_leave(Nanoseconds time);

  const PhaseTimes& total() const { return total_; }

 private:
  const PhaseClock& phases_;
  std::unordered_map<int, PhaseTimes> since_;  // by CPU
  PhaseTimes total_;
};

/// Turns the stack with which a thread left its CPU, and its return, into a wait.
class SwitchWaits {
 public:
  explicit SwitchWaits(Recording& recording) : recording_(recording) {}

  void save_stack(pid_t tid, const StackView& stack);
  void switched(const Moment& at, format::ThreadState state);
  void forget_thread(pid_t tid) { threads_.erase(tid); }
  void forget_threads() { threads_.clear(); }

 private:
  struct Thread {
    StackCopy stack;
    std::optional<PhaseTimes> blocked_at;
  };

  Recording& recording_;
  std::unordered_map<pid_t, Thread> threads_;
};

}  // namespace cppbench::agent
