#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "recording/counts.h"
#include "symbols/function.h"

namespace cppbench::analysis::timeline {

struct Untraced {
  symbols::FunctionId function = 0;
  std::uint64_t calls = 0;
  std::vector<std::uint32_t> entries;  // indices into Counts::functions
};

/// The fewest functions to leave out, the most called first, for the rest to make at most `budget` calls.
/// `identities` has the function of each entry of counts.functions; a function goes with all its entries.
std::vector<Untraced> choose_untraced(const recording::Counts& counts,
                                      std::span<const symbols::FunctionId> identities, std::uint64_t budget);

}  // namespace cppbench::analysis::timeline
