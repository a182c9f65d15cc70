#pragma once

#include "analysis/bench/comparison.h"

/// Whether a metric has regressed. The stopping rule and the gate ask the same question here.
namespace cppbench::analysis {

enum class Standing : std::uint8_t {
  within,
  hinted,  // within, as far as the runs tell, and more of them are worth their time
  undecided,
  exceeded,
};

struct Ruling {
  Metric metric;
  PairedRatio change;
  Standing standing = Standing::within;
  std::optional<Warning> finding;
};

/// Rules on each of the `gated` metrics. There are at least two pairs. Fails if the runs lack a metric that
/// GATE names.
std::vector<Ruling> rule_on_metrics(Runs candidate, Runs baseline, const project::Gate& gate,
                                    const Metrics& gated, const RatioRule& rule);

Standing worst_standing(const std::vector<Ruling>& rulings);

}  // namespace cppbench::analysis
