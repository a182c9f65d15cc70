#pragma once

#include "agent/record/recording.h"
#include "agent/trace/task_poller.h"

namespace cppbench::agent {

/// Records the beginnings, names and ends of the threads that polling finds.
class ThreadLog final : public TaskListener {
 public:
  explicit ThreadLog(Recording& recording) : recording_(recording) {}

  void task_seen(const PolledTask& task, Nanoseconds now) override {
    const Moment at{now, task.id, -1};
    const pid_t parent = task.id.tid == task.id.pid ? task.stat.parent : task.id.pid;
    if (task.is_new) recording_.forked(at, {parent, parent});
    if (task.is_new || task.renamed) recording_.named(at, task.stat.name);
  }

  void task_gone(TaskId task, Nanoseconds now) override { recording_.ended({now, task, -1}); }

 private:
  Recording& recording_;
};

}  // namespace cppbench::agent
