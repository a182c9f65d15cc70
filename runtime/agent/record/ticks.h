#pragma once

#include <algorithm>
#include <cmath>
#include <ctime>

#include "agent/system.h"

/// The kernel's tick, at which the timer sampler takes its samples.
namespace cppbench::agent {

inline Nanoseconds tick_length() {
  timespec resolution{};
  clock_getres(CLOCK_MONOTONIC_COARSE, &resolution);
  return std::max<Nanoseconds>(resolution.tv_nsec, kMillisecond);
}

/// How long after `now` a run is to start. Runs that follow each other at once can fall into step with the
/// tick, which then always hits the same part of the program. Steps of the golden ratio spread any number of
/// starts evenly over the tick.
inline Nanoseconds pause_before_run(std::size_t run, Nanoseconds now, Nanoseconds tick) {
  constexpr double kGoldenStep = 0.6180339887498949;
  const double share = std::fmod(static_cast<double>(run) * kGoldenStep, 1);
  return (static_cast<Nanoseconds>(share * static_cast<double>(tick)) + tick - now % tick) % tick;
}

}  // namespace cppbench::agent
