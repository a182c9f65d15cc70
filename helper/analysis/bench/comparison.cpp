#include "analysis/bench/comparison.h"

#include <algorithm>
#include <cmath>

#include "analysis/bench/statistics.h"
#include "analysis/bench/tail.h"

namespace cppbench::analysis {
namespace {

constexpr double kLoneComparisonErrorRate = 0.01;

// A change of just PRECISION is measured as a little less every other time, and must still be found.
constexpr double kShareOfPrecisionThatCounts = 0.6;

Verdict verdict_of(const MedianInterval& ratio, Better better, double precision_percent) {
  const double precision = precision_percent / 100;
  if (!ratio.sufficient) return Verdict::inconclusive;
  if (ratio.low > 1 && ratio.median > 1 + kShareOfPrecisionThatCounts * precision)
    return better == Better::lower ? Verdict::slower : Verdict::faster;
  if (ratio.high < 1 && ratio.median < 1 / (1 + kShareOfPrecisionThatCounts * precision))
    return better == Better::lower ? Verdict::faster : Verdict::slower;
  return ratio.low >= 1 / (1 + precision) && ratio.high <= 1 + precision ? Verdict::same
                                                                         : Verdict::inconclusive;
}

/// The plain ratio for positive values. For others it is still above 1 exactly when the candidate's is
/// larger.
double ratio_of(double candidate, double baseline) {
  if (candidate == baseline) return 1;
  return baseline > 0 ? candidate / baseline : 1 + (candidate - baseline) / std::abs(baseline);
}

PairedRatio compare_tails(const std::vector<double>& after, const std::vector<double>& before,
                          const Metric& metric, const RatioRule& rule) {
  PairedRatio result{.metric = metric.name,
                     .ratio = ratio_of(tail_of(after), tail_of(before)),
                     .confidence = rule.confidence};
  const bool grew = result.ratio > 1;
  if (std::max(result.ratio, 1 / result.ratio) <= 1 + kLeastTailPercent / 100) {
    result.verdict = Verdict::same;
  } else if ((grew ? slow_runs_of(after, before) : slow_runs_of(before, after)).chance <=
             rule.error_rate / 2) {
    result.verdict = grew ? Verdict::slower : Verdict::faster;
  }
  return result;
}

}  // namespace

double comparison_error_rate(std::size_t comparisons) {
  // Only the interval's lower end can fail a gate, and that end has half of the error rate.
  const double share =
      2 * kFamilyFalseFailureRate / static_cast<double>(std::max<std::size_t>(comparisons, 1));
  return std::min(kLoneComparisonErrorRate, share);
}

bool same_region(Runs candidate, Runs baseline) {
  return baseline.empty() || baseline.front().narrowed == candidate.front().narrowed;
}

std::pair<std::vector<double>, std::vector<double>> compared_values(Runs candidate, Runs baseline,
                                                                    const Metric& metric) {
  const bool is_of_region = metric.name == kTime || metric.name == kTail;
  const std::string name = is_of_region && !same_region(candidate, baseline) ? kProcessTime : metric.name;
  return {column_of(candidate, name), column_of(baseline, name)};
}

std::optional<PairedRatio> compare_metric(Runs candidate, Runs baseline, const Metric& metric,
                                          const RatioRule& rule) {
  const auto values = compared_values(candidate, baseline, metric);
  const std::vector<double>& after = values.first;
  const std::vector<double>& before = values.second;
  if (after.empty() || before.empty()) return std::nullopt;
  if (metric.typical == Typical::tail) return compare_tails(after, before, metric, rule);
  if (metric.is_exact()) {
    if (!same_region(candidate, baseline)) return std::nullopt;
    const double ratio = ratio_of(after.front(), before.front());
    const Verdict verdict =
        verdict_of({.median = ratio, .low = ratio, .high = ratio, .sufficient = true}, metric.better, 0);
    return PairedRatio{metric.name, ratio, ratio, ratio, 1, verdict};
  }

  // Each end of the interval lets the instrument err against it, or two empty programs that the clock puts at
  // 30 and 40 ns would differ.
  const auto ratios_allowing = [&](double candidate_error, double baseline_error) {
    std::vector<double> ratios(after.size());
    for (std::size_t i = 0; i < ratios.size(); ++i) {
      ratios[i] = ratio_of(after[i] + candidate_error / candidate[i].iterations,
                           before[i] + baseline_error / baseline[i].iterations);
    }
    return median_interval(std::move(ratios), rule.error_rate);
  };
  MedianInterval interval = ratios_allowing(0, 0);
  interval.low = ratios_allowing(0, metric.resolution).low;
  interval.high = ratios_allowing(metric.resolution, 0).high;

  PairedRatio result{.metric = metric.name, .ratio = interval.median};
  result.confidence = interval.sufficient ? rule.confidence : std::min(rule.confidence, interval.confidence);
  result.verdict = verdict_of(interval, metric.better, rule.precision_percent);
  if (after.size() > 1) {
    result.ci_low = interval.low;
    result.ci_high = interval.high;
  }
  return result;
}

Worsening worsening_of(const PairedRatio& ratio, Better better) {
  if (better == Better::lower) return {*ratio.ci_low - 1, *ratio.ci_high - 1};
  return {1 - *ratio.ci_high, 1 - *ratio.ci_low};
}

}  // namespace cppbench::analysis
