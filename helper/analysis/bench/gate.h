#pragma once

#include "analysis/bench/result.h"

namespace cppbench::analysis {

/// Holds the result's median, and its comparison in the `gated` metrics, against the limits. `error_rate` is
/// that of each ratio. Fails if a gated metric could not be compared.
GateResult judge_gate(const BenchResult& result, const project::Gate& gate, const Metrics& gated,
                      double error_rate);

}  // namespace cppbench::analysis
