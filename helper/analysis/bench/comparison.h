#pragma once

#include "analysis/bench/result.h"
#include "analysis/bench/run_summary.h"

/// The ratio is the median of the pairs' own ratios. What slows both runs of a pair cancels, and since a coin
/// decides which goes first, either of two equal programs wins a pair with a chance of exactly a half,
/// whatever the machine does. The sign test is therefore exact.
namespace cppbench::analysis {

struct RatioRule {
  double error_rate = 0;  // that the interval may have at this look
  double confidence = 0;  // that is left after all looks, and is reported
  double precision_percent = 0;
};

/// The tail rests on a few runs, so a smaller change of it means nothing.
constexpr double kLeastTailPercent = 20;

/// The chance that one of the gates of a run fails although its slowdown is within the limit is at most this.
constexpr double kFamilyFalseFailureRate = 0.05;

/// How often a comparison's interval may miss the true ratio, when `comparisons` of them run together.
double comparison_error_rate(std::size_t comparisons);

/// False if only one side calls CPPBENCH_START, as when the change under test adds it.
bool same_region(Runs candidate, Runs baseline);

/// The values by which the sides are compared. A part of main() cannot be held against the whole of it, so
/// the time of sides that measure different regions is that of their processes.
std::pair<std::vector<double>, std::vector<double>> compared_values(Runs candidate, Runs baseline,
                                                                    const Metric& metric);

/// Run i of either side belongs to pair i. Nothing if a side lacks the metric. A tail's ratio has no
/// interval.
std::optional<PairedRatio> compare_metric(Runs candidate, Runs baseline, const Metric& metric,
                                          const RatioRule& rule);

/// The ends of the ratio's interval, as fractions by which the candidate is worse. It has an interval.
struct Worsening {
  double at_least = 0;
  double at_most = 0;
};
Worsening worsening_of(const PairedRatio& ratio, Better better);

}  // namespace cppbench::analysis
