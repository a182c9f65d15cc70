#pragma once

#include <cstdint>
#include <vector>

#include "symbols/symbolizer.h"

namespace cppbench::analysis {

/// All the samples that had one stack.
struct SampledStack {
  std::vector<symbols::LocationId> locations;  // leaf first
  bool truncated = false;
  std::uint64_t samples = 0;
  std::uint64_t weight = 0;  // over all runs
};

}  // namespace cppbench::analysis
