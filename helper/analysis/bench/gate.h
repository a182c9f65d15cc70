#pragma once

#include "analysis/bench/rulings.h"

namespace cppbench::analysis {

/// Holds the result's median against the budget, and sums up the rulings on its comparison. `pairs_needed` is
/// the fewest that allow any.
GateResult judge_gate(const BenchResult& result, const project::Gate& gate,
                      const std::vector<Ruling>& rulings, std::size_t pairs_needed);

}  // namespace cppbench::analysis
