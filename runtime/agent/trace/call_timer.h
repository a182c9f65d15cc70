#pragma once

#include "agent/procfs.h"

namespace cppbench::agent {

/// Times a traced thread's system calls. The clock between two stops also runs while the thread waits for a
/// CPU or for the tracer, so a call that seems slow is checked against the scheduler's accounts.
class CallTimer {
 public:
  /// What is kept for each thread.
  struct Account {
    std::uint64_t stops = 0;  // since `switches` was read
    std::uint64_t switches = 0;
    Nanoseconds entered = 0;
    std::optional<SchedulerTimes> at_entry;
  };

  struct Result {
    Nanoseconds duration = 0;
    Nanoseconds blocked = 0;
  };

  /// Call it last, before the thread is resumed.
  void enter(TaskId task, Account& account);
  Result leave(TaskId task, Account& account, Nanoseconds now);

 private:
  std::optional<SchedulerTimes> read_times(TaskId task);

  /// Calls tend to come from one thread at a time, so its file stays open.
  pid_t open_tid_ = 0;
  Descriptor schedstat_;
  Nanoseconds quickest_ = kNever;
};

}  // namespace cppbench::agent
