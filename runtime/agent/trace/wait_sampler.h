#pragma once

#include <unordered_map>

#include "agent/record/recording.h"
#include "agent/trace/task_poller.h"

namespace cppbench::agent {

/// Finds waits without perf or ptrace. A thread that is blocked at one look counts as blocked since the look
/// before, which is right on average. /proc gives only its stack pointer and program counter, so its stack
/// cannot be followed through code that needs a frame pointer.
class WaitSampler final : public TaskListener {
 public:
  explicit WaitSampler(Recording& recording) : recording_(recording) {}

  /// Those two registers are not enough on Arm, where a return address stays in a third.
  static bool is_available();

  void task_seen(const PolledTask& task, Nanoseconds now) override;
  void task_gone(TaskId task, Nanoseconds now) override;
  bool look_done(Nanoseconds now) override;

 private:
  Recording& recording_;
  std::optional<PhaseTimes> last_look_;
  std::unordered_map<pid_t, StackCopy> blocked_;
};

}  // namespace cppbench::agent
