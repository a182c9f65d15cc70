#pragma once

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "agent/system.h"
#include "format/probe_ring.h"

namespace cppbench::agent {

/// Weighs one thread's samples from the timer sampler.
///
/// A sample weighs the ticks since the one before. Exact CPU time would not do: a system call delays the
/// sample that falls into it, and would gain the time around it. But a thread that shares its core may be
/// scheduled in step with the ticks, and be hit too seldom or too often. So the ticks are trusted only while
/// they stay near the exact time.
class TickWeights {
 public:
  TickWeights() = default;
  /// With a `tick` of 0 the ticks are always trusted.
  TickWeights(const format::ThreadEntry& start, Nanoseconds tick)
      : tick_(tick),
        ticked_(static_cast<Nanoseconds>(start.ticked_ns)),
        given_(static_cast<Nanoseconds>(start.exact_ns)) {}

  struct Weight {
    Nanoseconds total = 0;
    /// The part that no tick saw. It lies somewhere between this sample and the one before.
    Nanoseconds unseen = 0;
  };

  Weight weigh(const format::ThreadEntry& now) {
    const auto ticked = static_cast<Nanoseconds>(now.ticked_ns);
    const Nanoseconds by_ticks = ticked - std::exchange(ticked_, ticked);
    // A sample stands for the time on both its sides.
    const Nanoseconds owed = static_cast<Nanoseconds>(now.exact_ns) + tick_ / 2 - given_;
    const bool drifted = tick_ != 0 && std::abs(owed - by_ticks) > (was_corrected_ ? tick_ : tick_ * 3 / 2);
    was_corrected_ = was_corrected_ || drifted;
    if (!drifted) return {give(by_ticks), 0};
    return {give(owed), std::max<Nanoseconds>(owed - by_ticks, 0)};
  }

  /// What is left for the thread's last sample. Ticks that can be trusted make up for that time on average.
  Nanoseconds settle(const format::ThreadEntry& end) {
    const Nanoseconds owed = static_cast<Nanoseconds>(end.exact_ns) - given_;
    return was_corrected_ || (tick_ != 0 && owed > tick_ * 3 / 2) ? give(owed) : 0;
  }

  /// The thread's CPU time up to which its samples account.
  Nanoseconds given() const { return given_; }

 private:
  Nanoseconds give(Nanoseconds weight) {
    weight = std::max<Nanoseconds>(weight, 0);
    given_ += weight;
    return weight;
  }

  Nanoseconds tick_ = 0;
  Nanoseconds ticked_ = 0;
  Nanoseconds given_ = 0;
  bool was_corrected_ = false;
};

}  // namespace cppbench::agent
