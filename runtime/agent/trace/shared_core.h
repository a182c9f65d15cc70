#pragma once

#include <sched.h>

#include <string>

#include "agent/system.h"

namespace cppbench::agent {

/// A traced thread and its tracer take turns. Waking a sleeping core at each turn can cost more
/// than the turn itself, so a thread that makes call after call is moved to the tracer's core for that while.
/// It has its own cores back before any call that could see the difference or hand it on.
class SharedCore {
 public:
  /// Call it while the thread is stopped at the entry.
  void call_begins(pid_t tid, const std::string& name, Nanoseconds now);

  /// Releases a thread whose calls have ceased. Returns when to ask again.
  Nanoseconds expire(Nanoseconds now);

  void thread_ended(pid_t tid);

 private:
  void pin();
  void release();

  pid_t tid_ = 0;
  int streak_ = 0;
  Nanoseconds last_call_ = 0;
  bool pinned_ = false;
  cpu_set_t its_cores_{};
  cpu_set_t our_cores_{};
};

}  // namespace cppbench::agent
