#include "analysis/bench/comparison.h"

#include <algorithm>

#include "analysis/bench/statistics.h"

namespace cppbench::analysis {
namespace {

constexpr double kLoneComparisonErrorRate = 0.01;

// No clock that we meet is coarser. Without this allowance two empty programs, at 30 and 40 ns, would differ.
constexpr double kClockResolutionNs = 100;
constexpr double kCpuTimeResolutionNs = 1000;
constexpr double kMemoryResolutionBytes = 4096;

Verdict verdict_of(const MedianInterval& ratio, double precision_percent) {
  const double above = 1 + precision_percent / 100;
  const double below = 1 / above;
  if (!ratio.sufficient) return Verdict::inconclusive;
  if (ratio.low >= below && ratio.high <= above) return Verdict::same;
  if (ratio.low > 1 && ratio.median > above) return Verdict::slower;
  if (ratio.high < 1 && ratio.median < below) return Verdict::faster;
  return Verdict::inconclusive;
}

PairedRatio ratio_of_pairs(const std::vector<double>& candidate, const std::vector<double>& baseline,
                           double resolution, const RatioRule& rule) {
  std::vector<double> ratios(candidate.size());
  for (std::size_t i = 0; i < ratios.size(); ++i)
    ratios[i] = std::max(candidate[i], 1.0) / std::max(baseline[i], 1.0);
  MedianInterval interval = median_interval(std::move(ratios), rule.error_rate);
  interval.low /= 1 + resolution / std::max(median_of(baseline), 1.0);
  interval.high *= 1 + resolution / std::max(median_of(candidate), 1.0);

  PairedRatio result{.ratio = interval.median, .ci_low = {}, .ci_high = {}};
  result.confidence = interval.sufficient ? rule.confidence : std::min(rule.confidence, interval.confidence);
  result.verdict = verdict_of(interval, rule.precision_percent);
  if (candidate.size() > 1) {
    result.ci_low = interval.low;
    result.ci_high = interval.high;
  }
  return result;
}

// Nothing where a side was not measured.
std::optional<PairedRatio> ratio_if_measured(const std::vector<double>& candidate,
                                             const std::vector<double>& baseline, double resolution,
                                             const RatioRule& rule) {
  const auto measured = [](const auto& values) { return !values.empty() && median_of(values) > 0; };
  if (!measured(candidate) || !measured(baseline)) return std::nullopt;
  return ratio_of_pairs(candidate, baseline, resolution, rule);
}

std::vector<double> cpu_times_of(Runs runs) {
  std::vector<double> times;
  times.reserve(runs.size());
  for (const device::RunResult& run : runs) times.push_back(static_cast<double>(run.user_ns + run.system_ns));
  return times;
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

PairedRatio compare_times(Runs candidate, Runs baseline, const RatioRule& rule) {
  const auto time =
      same_region(candidate, baseline) ? &device::RunResult::measured_ns : &device::RunResult::process_ns;
  return ratio_of_pairs(column_of(candidate, time), column_of(baseline, time), kClockResolutionNs, rule);
}

Comparison compare_runs(Runs candidate, Runs baseline, const RatioRule& rule) {
  const auto ratio_of = [&](auto member, double resolution) {
    return ratio_if_measured(column_of(candidate, member), column_of(baseline, member), resolution, rule);
  };
  Comparison comparison;
  comparison.time = compare_times(candidate, baseline, rule);
  comparison.cpu_time =
      ratio_if_measured(cpu_times_of(candidate), cpu_times_of(baseline), kCpuTimeResolutionNs, rule);
  comparison.max_rss = ratio_of(&device::RunResult::max_rss_bytes, kMemoryResolutionBytes);
  comparison.instructions = ratio_of(&device::RunResult::instructions, 0);
  return comparison;
}

}  // namespace cppbench::analysis
