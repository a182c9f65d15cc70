#pragma once

#include "agent/watcher.h"

namespace cppbench::agent {

/// Keeps a program stopped for half of the time, in short turns. To the program the machine is half as fast:
/// one that has its work to do takes twice as long, and one that watches the clock does half the work.
class Throttle final : public Watcher {
 public:
  void run_started(pid_t pid) override;
  Nanoseconds collect() override;

 private:
  pid_t group_ = 0;
  bool is_stopped_ = false;
  Nanoseconds turn_began_ = 0;
  Nanoseconds next_turn_ = kNever;
};

}  // namespace cppbench::agent
