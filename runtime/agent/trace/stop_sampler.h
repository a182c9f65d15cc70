#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "agent/record/recording.h"
#include "agent/trace/task_poller.h"

namespace cppbench::agent {

/// Samples threads that have no probe, where perf is refused. It attaches to a thread that is using a CPU,
/// stops it, copies its stack and detaches, so that between samples the thread is not traced at all.
class StopSampler final : public TaskListener, public Watcher {
 public:
  /// Nothing for a thread that is not to be sampled. Else its CPU time that other samples account for.
  using Choice = std::function<std::optional<Nanoseconds>(const PolledTask&)>;
  /// `counts_earlier_time` is for threads that began under our eyes.
  StopSampler(Recording& recording, Choice choose, bool counts_earlier_time)
      : recording_(recording), choose_(std::move(choose)), counts_earlier_time_(counts_earlier_time) {}

  void task_seen(const PolledTask& task, Nanoseconds now) override;
  void task_gone(TaskId task, Nanoseconds now) override;
  bool look_done(Nanoseconds now) override;

  void task_changed(pid_t tid, int status) override;

  /// A thread has been asked to stop and has not yet done so.
  bool is_attached() const;

 private:
  struct Thread {
    TaskId id;
    std::uint64_t stack_top = 0;
    Nanoseconds sampled_time = 0;
    Nanoseconds cpu_time = 0;
    std::string name;
    bool attached = false;
  };

  void sample_and_detach(Thread& thread, int status);

  Recording& recording_;
  Choice choose_;
  bool counts_earlier_time_;
  std::unordered_map<pid_t, Thread> threads_;
  StackCopy stack_;
};

}  // namespace cppbench::agent
