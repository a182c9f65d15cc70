#pragma once

#include <cstdint>
#include <vector>

#include "analysis/timeline/timeline.h"

namespace cppbench::analysis::timeline {

/// A mark that both recordings hold. On our clock it lies somewhere in a short window.
struct Anchor {
  std::uint64_t theirs_ns = 0;
  std::uint64_t ours_ns = 0;  // when the window opens
  double window_ns = 0;
};

/// The straight line from another recording's clock to ours that fits the anchors best.
class ClockFit {
 public:
  /// Needs an anchor. Those whose window was stretched, as by a context switch, are passed over.
  explicit ClockFit(std::vector<Anchor> anchors);

  std::uint64_t to_ours(std::uint64_t theirs_ns) const;

  const Alignment& alignment() const { return alignment_; }

 private:
  /// On our clock, from the origin's window.
  double predict(std::uint64_t theirs_ns) const;

  Anchor origin_;  // differences from it fit a double, which the times themselves may not
  double intercept_ns_ = 0;
  double rate_ = 1;
  Alignment alignment_;
};

}  // namespace cppbench::analysis::timeline
