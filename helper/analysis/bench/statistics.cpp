#include "analysis/bench/statistics.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace cppbench::analysis {
namespace {

// Two intervals with this error rate fail to overlap by chance about once in twenty times.
constexpr double kHalvesErrorRate = 0.16;
constexpr std::size_t kFewestForDependence = 16;

std::vector<double> sorted_copy(std::span<const double> values) {
  std::vector<double> sorted(values.begin(), values.end());
  std::sort(sorted.begin(), sorted.end());
  return sorted;
}

// How many values can be dropped from each end so that the rest still enclose the median. The number of
// values below the true median is binomial.
std::size_t droppable_values(std::size_t count, double error_rate) {
  const auto n = static_cast<double>(count);
  double log_chance = -n * std::numbers::ln2;
  double tail = std::exp(log_chance);
  for (std::size_t dropped = 0;; ++dropped) {
    const auto k = static_cast<double>(dropped);
    log_chance += std::log((n - k) / (k + 1));
    tail += std::exp(log_chance);
    if (2 * tail > error_rate) return dropped;
  }
}

// `inflation` is the variance of the count below the median, over what independence would give.
MedianInterval interval_of_sorted(const std::vector<double>& sorted, double error_rate, double inflation) {
  const std::size_t count = sorted.size();
  const double middle = static_cast<double>(count - 1) / 2;
  const double reach = middle - static_cast<double>(droppable_values(count, error_rate));
  const auto dropped =
      static_cast<std::size_t>(std::max(0.0, std::round(middle - reach * std::sqrt(inflation))));
  const bool sufficient = count >= fewest_for_interval(error_rate);
  return {.median = quantile_of_sorted(sorted, 0.5),
          .low = sorted[dropped],
          .high = sorted[count - 1 - dropped],
          .confidence = 1 - (sufficient ? error_rate : std::ldexp(2.0, -static_cast<int>(count))),
          .sufficient = sufficient};
}

// By overlapping batch means, on the side of the median that each value lies on.
double variance_inflation(std::span<const double> series, double median) {
  if (series.size() < kFewestForDependence) return 1;
  const auto side = [&](std::size_t i) {
    return (series[i] > median ? 1 : 0) - (series[i] < median ? 1 : 0);
  };
  const auto n = static_cast<double>(series.size());
  const auto length = static_cast<std::size_t>(std::sqrt(n));
  double batch = 0;
  double squares = 0;
  for (std::size_t i = 0; i < series.size(); ++i) {
    batch += side(i) - (i >= length ? side(i - length) : 0);
    if (i + 1 >= length) squares += batch * batch;
  }
  const auto b = static_cast<double>(length);
  return std::max(1.0, squares * n / (b * (n - b) * (n - b + 1)));
}

}  // namespace

double MedianInterval::relative_radius() const {
  return median > 0 ? std::max(high - median, median - low) / median : 0;
}

double quantile_of_sorted(std::span<const double> sorted, double fraction) {
  const double position = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  // A ratio may be infinite, and interpolating would make that no number.
  if (position == static_cast<double>(below) || sorted[below] == sorted[above]) return sorted[below];
  return std::lerp(sorted[below], sorted[above], position - static_cast<double>(below));
}

double median_of(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return quantile_of_sorted(values, 0.5);
}

double mean_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

std::optional<double> standard_deviation(std::span<const double> values) {
  if (values.size() < 2) return std::nullopt;
  const double mean = mean_of(values);
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return std::sqrt(squares / static_cast<double>(values.size() - 1));
}

std::size_t fewest_for_interval(double error_rate) {
  return static_cast<std::size_t>(std::ceil(std::log2(2 / error_rate)));
}

MedianInterval median_interval(std::vector<double> values, double error_rate) {
  std::sort(values.begin(), values.end());
  return interval_of_sorted(values, error_rate, 1);
}

MedianInterval series_interval(std::span<const double> series, double error_rate) {
  const std::vector<double> sorted = sorted_copy(series);
  return interval_of_sorted(sorted, error_rate, variance_inflation(series, quantile_of_sorted(sorted, 0.5)));
}

std::optional<Drift> drift_of(std::span<const double> series) {
  const std::size_t half = series.size() / 2;
  if (half < 2) return std::nullopt;
  const MedianInterval first = interval_of_sorted(sorted_copy(series.first(half)), kHalvesErrorRate, 1);
  const MedianInterval second = interval_of_sorted(sorted_copy(series.last(half)), kHalvesErrorRate, 1);
  if (first.median <= 0) return std::nullopt;
  return Drift{.change = second.median / first.median - 1,
               .significant = first.sufficient && (first.high < second.low || second.high < first.low)};
}

std::vector<std::size_t> outliers_of(std::span<const double> values) {
  const std::vector<double> sorted = sorted_copy(values);
  const double lower = quantile_of_sorted(sorted, 0.25);
  const double upper = quantile_of_sorted(sorted, 0.75);
  const double margin = 1.5 * (upper - lower);
  std::vector<std::size_t> outliers;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values[i] < lower - margin || values[i] > upper + margin) outliers.push_back(i);
  }
  return outliers;
}

}  // namespace cppbench::analysis
