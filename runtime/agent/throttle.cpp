#include "agent/throttle.h"

#include <csignal>

namespace cppbench::agent {
namespace {
constexpr Nanoseconds kThrottleTurn = kMillisecond;
}  // namespace

void Throttle::run_started(pid_t pid) {
  group_ = pid;
  turn_began_ = now_ns();
  next_turn_ = turn_began_ + kThrottleTurn;
}

Nanoseconds Throttle::collect() {
  const Nanoseconds now = now_ns();
  if (now < next_turn_) return next_turn_;
  is_stopped_ = !is_stopped_;
  kill(-group_, is_stopped_ ? SIGSTOP : SIGCONT);
  // On a busy machine we wake late, so a stop lasts as long as the program has really run.
  next_turn_ = now + (is_stopped_ ? now - turn_began_ : kThrottleTurn);
  turn_began_ = now;
  return next_turn_;
}

}  // namespace cppbench::agent
