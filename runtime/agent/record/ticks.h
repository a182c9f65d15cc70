#pragma once

#include <algorithm>
#include <ctime>

#include "agent/system.h"
#include "format/spread.h"

/// The kernel's tick, at which the timer sampler takes its samples.
namespace cppbench::agent {

inline Nanoseconds tick_length() {
  timespec resolution{};
  clock_getres(CLOCK_MONOTONIC_COARSE, &resolution);
  return std::max<Nanoseconds>(resolution.tv_nsec, kMillisecond);
}

/// How long after `now` a run is to start. Runs that follow each other at once can fall into step with the
/// tick, which then always hits the same part of the program.
inline Nanoseconds pause_before_run(std::size_t run, Nanoseconds now, Nanoseconds tick) {
  const auto moment = static_cast<Nanoseconds>(format::spread_over(tick, run));
  return (moment + tick - now % tick) % tick;
}

}  // namespace cppbench::agent
