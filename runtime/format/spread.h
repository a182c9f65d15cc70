#pragma once

#include <stdint.h>

namespace cppbench::format {

/// Where in a sampler's period the nth thread or run is to begin. Steps of the golden ratio cover the period
/// evenly, however few there are.
constexpr uint64_t spread_over(uint64_t period_ns, uint32_t nth) {
  const uint32_t fraction = nth * 0x9e3779b9U;
  return fraction * period_ns >> 32;
}

}  // namespace cppbench::format
