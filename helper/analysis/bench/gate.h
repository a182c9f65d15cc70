#pragma once

#include "analysis/bench/result.h"

namespace cppbench::analysis {

/// Holds the result's median and comparison against the limits. `error_rate` is the comparison's.
GateResult judge_gate(const BenchResult& result, const project::Gate& gate, double error_rate);

}  // namespace cppbench::analysis
