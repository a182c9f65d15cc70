#pragma once

#include <optional>
#include <span>
#include <vector>

/// Order statistics. They assume no shape: run times have long tails and often several modes.
namespace cppbench::analysis {

/// The median's interval in reports is wrong this often.
constexpr double kMedianErrorRate = 0.05;

/// A median, and two of the values that enclose the true one.
struct MedianInterval {
  double median = 0;
  double low = 0;
  double high = 0;
  double confidence = 0;
  bool sufficient = false;  // false: too few values for the confidence asked for, so this is their range

  /// The farther end's distance from the median, relative to it.
  double relative_radius() const;
};

/// The change of the median from the first half of a series to the second.
struct Drift {
  double change = 0;  // 0.01 is 1% slower
  bool significant = false;
};

/// Interpolates between neighbours. Here and below there is at least one value.
double quantile_of_sorted(std::span<const double> sorted, double fraction);
double median_of(std::vector<double> values);
double mean_of(std::span<const double> values);
std::optional<double> standard_deviation(std::span<const double> values);

/// The fewest values whose range holds their median, but for a chance of `error_rate`.
std::size_t fewest_for_interval(double error_rate);

/// Exact, by the sign test, for values that are independent.
MedianInterval median_interval(std::vector<double> values, double error_rate);

/// For values in the order of their measurement. A machine has slow spells, so neighbours resemble each
/// other and carry less evidence than their number suggests. The interval widens by as much.
MedianInterval series_interval(std::span<const double> series, double error_rate);

/// Nothing for fewer than four values.
std::optional<Drift> drift_of(std::span<const double> series);

/// The indices of values more than 1.5 interquartile ranges outside the quartiles.
std::vector<std::size_t> outliers_of(std::span<const double> values);

}  // namespace cppbench::analysis
