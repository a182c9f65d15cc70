#pragma once

#include <map>
#include <vector>

#include "agent/procfs.h"
#include "agent/watcher.h"

namespace cppbench::agent {

/// A thread at one look through /proc.
struct PolledTask {
  TaskId id;
  TaskStat stat;
  Nanoseconds cpu_time = 0;
  bool is_new = true;
  bool renamed = false;
  /// It has used a CPU since the look before.
  bool has_run = true;
};

class TaskListener {
 public:
  virtual ~TaskListener() = default;

  virtual void task_seen(const PolledTask& task, Nanoseconds now) = 0;
  virtual void task_gone(TaskId task, Nanoseconds now) = 0;
  /// After each look. Returns whether the next is wanted soon.
  virtual bool look_done(Nanoseconds /*now*/) { return false; }
};

/// Follows threads and child processes through /proc, where the kernel will not tell us of them. It misses
/// those that live for less than its interval.
class TaskPoller final : public Watcher {
 public:
  explicit TaskPoller(std::vector<TaskListener*> listeners) : listeners_(std::move(listeners)) {}

  /// With its threads and descendants.
  void follow_process(pid_t pid) { roots_.push_back(pid); }
  void follow_thread(TaskId task) { lone_threads_.push_back(task); }

  void run_started(pid_t pid) override;
  Nanoseconds collect() override;
  void run_ended() override;

 private:
  std::vector<TaskId> list_tasks() const;
  void look(Nanoseconds now);

  std::vector<TaskListener*> listeners_;
  std::vector<pid_t> roots_;
  std::vector<TaskId> lone_threads_;
  std::map<pid_t, PolledTask> tasks_;
  Nanoseconds next_look_ = 0;
};

}  // namespace cppbench::agent
