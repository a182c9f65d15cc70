#pragma once

#include <unordered_map>
#include <unordered_set>

#include "agent/record/probe_feed.h"
#include "agent/trace/call_timer.h"
#include "agent/trace/shared_core.h"
#include "agent/trace/tracee.h"

namespace cppbench::agent {

/// Stops every thread of a run at each system call, and records the call, its stack and any wait in it. Like
/// `strace -c`, it counts a call when that returns. It only copies stacks; the helper unwinds them.
class SystemCallTracer final : public Watcher {
 public:
  SystemCallTracer(Recording& recording, ProbeFeed& probe) : recording_(recording), probe_(probe) {}

  bool holds_process() const override { return true; }
  void run_started(pid_t pid) override;
  Nanoseconds collect() override { return core_.expire(now_ns()); }
  void task_changed(pid_t tid, int status) override;
  void run_ended() override;

 private:
  struct Call {
    const std::string* name = nullptr;  // null if the call is not to be recorded
    format::RunPhase phase{};
    PhaseTimes entered;
    bool maps_code = false;
  };

  struct Thread {
    TaskId id;
    std::uint64_t stack_top = 0;
    std::optional<Call> call;
    StackCopy stack;
    CallTimer::Account account;
  };

  Thread& thread_for(pid_t tid, Nanoseconds now);
  void enter_call(Thread& thread, Nanoseconds now);
  void leave_call(Thread& thread, Nanoseconds now);
  void record_call(Thread& thread, Nanoseconds now, const CallTimer::Result& time, bool failed);
  void record_wait(const Thread& thread, Nanoseconds now, Nanoseconds blocked);
  void finish_exec(pid_t tid, Nanoseconds now);
  void end_thread(const Thread& thread, Nanoseconds now);

  Recording& recording_;
  ProbeFeed& probe_;
  CallTimer timer_;
  SharedCore core_;
  /// Until its exec, the process that we started runs our own code.
  bool program_began_ = false;
  std::unordered_map<pid_t, Thread> threads_;
  std::unordered_set<pid_t> stale_maps_;
};

}  // namespace cppbench::agent
