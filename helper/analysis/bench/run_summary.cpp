#include "analysis/bench/run_summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/bench/statistics.h"
#include "analysis/bench/tail.h"

namespace cppbench::analysis {
namespace {

constexpr int kStableChecksInARow = 3;

// The inverse of next_stability_check.
std::size_t previous_stability_check(std::size_t runs) { return runs - std::max<std::size_t>(1, runs / 11); }

bool drifts_beyond(const std::optional<Drift>& drift, double precision_percent) {
  return drift && drift->significant && 100 * std::abs(drift->change) > precision_percent;
}

std::optional<std::string> failed_stability_check(std::span<const double> series, double precision_percent) {
  const MedianInterval interval = series_interval(series, kMedianErrorRate);
  if (!interval.sufficient)
    return fmt::format("a 95% interval needs at least {} runs", fewest_for_interval(kMedianErrorRate));
  if (const auto drift = drift_of(series); drifts_beyond(drift, precision_percent))
    return fmt::format("the times drift, by {:+.1f}% from the first half to the second", 100 * drift->change);
  if (const double radius = 100 * interval.relative_radius(); radius > precision_percent)
    return fmt::format("the median is known to ±{:.3g}%, and PRECISION is {}%", radius, precision_percent);
  return std::nullopt;
}

std::string_view stop_cause_clause(StopCause cause) {
  if (cause == StopCause::time_limit) return "at the time limit (MAX_TIME), ";
  if (cause == StopCause::run_limit) return "at the run limit (MAX_RUNS), ";
  if (cause == StopCause::verdict) return "when the comparison was decided, ";
  return "";
}

std::optional<MetricValues> summarize_metric(Runs runs, const Metric& metric) {
  MetricValues summary{.metric = metric, .values = column_of(runs, metric.name)};
  if (summary.values.empty()) return std::nullopt;
  // Its values are the times, which the result has already.
  if (metric.typical == Typical::tail)
    return MetricValues{.metric = metric, .typical = tail_of(summary.values)};
  const MedianInterval interval = series_interval(summary.values, kMedianErrorRate);
  summary.typical = metric.typical == Typical::mean ? mean_of(summary.values) : interval.median;
  if (runs.size() > 1 && metric.typical == Typical::median) {
    summary.ci_low = interval.low;
    summary.ci_high = interval.high;
  }
  for (const Run& run : runs)
    summary.coverage = std::min(summary.coverage, run.readings.at(metric.name).coverage);
  return summary;
}

void summarize_times(const std::vector<double>& series, double precision_percent, RunSummary& summary) {
  const MedianInterval interval = series_interval(series, kMedianErrorRate);
  summary.runs = series.size();
  summary.median_ns = interval.median;
  summary.ci_confidence = interval.confidence;
  if (series.size() > 1) {
    summary.ci_low_ns = interval.low;
    summary.ci_high_ns = interval.high;
  }
  summary.mean_ns = mean_of(series);
  summary.stddev_ns = standard_deviation(series);
  if (summary.stddev_ns && summary.mean_ns > 0)
    summary.relative_standard_error = *summary.stddev_ns / std::sqrt(series.size()) / summary.mean_ns;

  std::vector<double> sorted = series;
  std::sort(sorted.begin(), sorted.end());
  summary.min_ns = sorted.front();
  summary.max_ns = sorted.back();
  summary.p90_ns = quantile_of_sorted(sorted, 0.90);
  summary.p95_ns = quantile_of_sorted(sorted, 0.95);
  summary.p99_ns = quantile_of_sorted(sorted, 0.99);

  const auto drift = drift_of(series);
  if (drift) summary.drift = drift->change;
  summary.drifting = drifts_beyond(drift, precision_percent);
}

}  // namespace

std::size_t next_stability_check(std::size_t runs) { return runs + std::max<std::size_t>(1, runs / 10); }

std::optional<std::string> instability_of(std::span<const double> series, double precision_percent) {
  if (auto reason = failed_stability_check(series, precision_percent)) return reason;
  for (int passed = 1; passed < kStableChecksInARow; ++passed) {
    series = series.first(previous_stability_check(series.size()));
    if (failed_stability_check(series, precision_percent))
      return fmt::format("the median had passed only {} of {} checks in a row", passed, kStableChecksInARow);
  }
  return std::nullopt;
}

SideResult summarize_runs(Runs warmups, Runs runs, const Metrics& metrics, double precision_percent,
                          StopCause stopped_by) {
  const std::vector<double> series = column_of(runs, kTime);
  SideResult side{.warmups_ns = column_of(warmups, kTime), .outliers = outliers_of(series)};
  summarize_times(series, precision_percent, side.summary);
  for (const Metric& metric : metrics) {
    if (auto values = summarize_metric(runs, metric)) side.metrics.push_back(std::move(*values));
  }
  const auto instability = instability_of(series, precision_percent);
  side.summary.stable = !instability;
  if (instability)
    side.summary.unstable_reason = fmt::format("{}{}", stop_cause_clause(stopped_by), *instability);
  return side;
}

}  // namespace cppbench::analysis
