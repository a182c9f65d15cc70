#pragma once

#include <array>

#include "agent/system.h"
#include "format/events.h"

namespace cppbench::agent {

/// An amount for each format::RunPhase.
template <typename Amount>
struct ByPhase {
  static constexpr std::size_t kPhases = 4;

  Amount& operator[](format::RunPhase phase) { return amounts[static_cast<std::size_t>(phase)]; }
  Amount operator[](format::RunPhase phase) const { return amounts[static_cast<std::size_t>(phase)]; }

  std::array<Amount, kPhases> amounts{};
};
using PhaseTimes = ByPhase<Nanoseconds>;

/// How long the program has been in each phase. Two readings split the time between them by phase, as is
/// needed for a thread that waits from before main until after it.
class PhaseClock {
 public:
  format::RunPhase phase() const { return phase_; }

  void enter(format::RunPhase phase, Nanoseconds time) {
    totals_ = read(time);
    since_ = std::max(since_, time);
    phase_ = phase;
  }

  PhaseTimes read(Nanoseconds time) const {
    PhaseTimes totals = totals_;
    totals[phase_] += std::max<Nanoseconds>(time - since_, 0);
    return totals;
  }

  PhaseTimes since(const PhaseTimes& reading, Nanoseconds time) const {
    PhaseTimes times = read(time);
    for (std::size_t index = 0; index < PhaseTimes::kPhases; ++index)
      times.amounts[index] = std::max<Nanoseconds>(times.amounts[index] - reading.amounts[index], 0);
    return times;
  }

 private:
  format::RunPhase phase_ = format::RunPhase::before_main;
  Nanoseconds since_ = 0;
  PhaseTimes totals_;
};

}  // namespace cppbench::agent
