#include "agent/trace/shared_core.h"

namespace cppbench::agent {
namespace {

constexpr int kCallsBeforeSharing = 16;
constexpr Nanoseconds kLongestPauseInStreak = 2 * kMillisecond;

bool may_see_cores(std::string_view name) {
  // The last is a call that we cannot name.
  for (const std::string_view part : {"affinity", "clone", "fork", "exec", "syscall_"}) {
    if (name.find(part) != std::string_view::npos) return true;
  }
  return false;
}

}  // namespace

void SharedCore::call_begins(pid_t tid, const std::string& name, Nanoseconds now) {
  expire(now);
  if (may_see_cores(name)) return release();
  if (tid != tid_ && pinned_) return;
  if (std::exchange(tid_, tid) != tid) streak_ = 0;
  last_call_ = now;
  if (!pinned_ && ++streak_ == kCallsBeforeSharing) pin();
}

Nanoseconds SharedCore::expire(Nanoseconds now) {
  if (now - last_call_ >= kLongestPauseInStreak) release();
  return pinned_ ? last_call_ + kLongestPauseInStreak : kNever;
}

void SharedCore::thread_ended(pid_t tid) {
  if (tid != tid_) return;
  tid_ = 0;  // its id is no longer ours to use
  release();
}

void SharedCore::pin() {
  const int core = sched_getcpu();
  if (core < 0 || sched_getaffinity(tid_, sizeof its_cores_, &its_cores_) != 0 ||
      sched_getaffinity(0, sizeof our_cores_, &our_cores_) != 0) {
    return;
  }
  cpu_set_t shared;
  CPU_ZERO(&shared);
  CPU_SET(core, &shared);
  pinned_ = sched_setaffinity(tid_, sizeof shared, &shared) == 0;
  if (pinned_) sched_setaffinity(0, sizeof shared, &shared);
}

void SharedCore::release() {
  streak_ = 0;
  if (!std::exchange(pinned_, false)) return;
  if (tid_ != 0) sched_setaffinity(tid_, sizeof its_cores_, &its_cores_);
  sched_setaffinity(0, sizeof our_cores_, &our_cores_);
}

}  // namespace cppbench::agent
