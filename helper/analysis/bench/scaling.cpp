#include "analysis/bench/scaling.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "analysis/bench/statistics.h"

namespace cppbench::analysis {
namespace {

constexpr double kNormal95 = 1.96;

// A narrow interval of the median leaves out a wild run even among five. It reaches this many standard
// errors.
constexpr double kNarrowErrorRate = 0.4;
constexpr double kNormal60 = 0.84;

// No number of runs removes what differs between sizes by luck, such as alignment or the machine's mood.
constexpr double kSizeLuck = 0.03;
constexpr double kSingleRunError = 0.1;

// The sizes that are fitted: the largest ones, until there are this many and they span this factor.
constexpr std::size_t kFewestSizes = 3;
constexpr double kLeastSpan = 8;

// A cost that grows by less than this factor could be a fixed one with any exponent on top.
constexpr double kLeastGrowth = 1.5;

// Outgrowing a cache can double the cost of each item at once. Over a step in size that is shorter than this
// factor, that alone would make a linear program look worse than n^1.5.
constexpr double kShortStep = 4;

constexpr double kLargestExponent = 12;
constexpr double kCoarseStep = 0.25;
constexpr double kExponentResolution = 0.001;

struct SizedCost {
  double size;
  double median;
  double error;  // the median's standard error, relative to it
};

using SizedCosts = std::span<const SizedCost>;

std::vector<SizedCost> costs_by_size(const std::vector<SizedRuns>& runs) {
  std::map<double, std::vector<double>> by_size;
  for (const auto& [size, values] : runs) {
    if (size > 0 && std::isfinite(size) && !values.empty())
      by_size[size].insert(by_size[size].end(), values.begin(), values.end());
  }
  std::vector<SizedCost> costs;
  for (const auto& [size, values] : by_size) {
    const MedianInterval interval = series_interval(values, kNarrowErrorRate);
    if (!(interval.median > 0)) continue;
    const double noise = values.size() == 1
                             ? kSingleRunError
                             : (interval.high - interval.low) / (2 * kNormal60 * interval.median);
    costs.push_back({size, interval.median, std::hypot(noise, kSizeLuck)});
  }
  return costs;
}

SizedCosts largest_sizes(SizedCosts costs) {
  std::size_t count = std::min(kFewestSizes, costs.size());
  while (count < costs.size() && costs.back().size < kLeastSpan * costs.last(count).front().size) ++count;
  return costs.last(count);
}

/// A fit that is worse than the errors allow shows that they were too small, and widens the interval.
double misfit_factor(double chi_square, std::size_t sizes, std::size_t fitted) {
  return sizes > fitted ? std::max(1.0, chi_square / static_cast<double>(sizes - fitted)) : 1;
}

/// The weighted straight line through the logarithms.
Scaling fit_without_fixed_cost(SizedCosts costs) {
  double weights = 0, mean_x = 0, mean_y = 0;
  for (const auto& [size, median, error] : costs) {
    const double weight = 1 / (error * error);
    weights += weight;
    mean_x += weight * std::log(size);
    mean_y += weight * std::log(median);
  }
  double xx = 0, xy = 0, yy = 0;
  for (const auto& [size, median, error] : costs) {
    const double x = (std::log(size) - mean_x / weights) / error;
    const double y = (std::log(median) - mean_y / weights) / error;
    xx += x * x;
    xy += x * y;
    yy += y * y;
  }
  const double slope = xy / xx;
  const double radius = kNormal95 * std::sqrt(misfit_factor(yy - slope * xy, costs.size(), 2) / xx);
  return {slope, slope - radius, slope + radius};
}

/// The chi-square of the best fixed cost and factor for one exponent. Neither may be negative.
double chi_square_at(double exponent, SizedCosts costs) {
  // Each cost, and the two terms that are to add up to it, in units of its standard error.
  double ff = 0, fg = 0, gg = 0, fy = 0, gy = 0, yy = 0;
  for (const auto& [size, median, error] : costs) {
    const double y = 1 / error;
    const double fixed = y * costs.back().median / median;
    const double growing = fixed * std::pow(size / costs.back().size, exponent);
    ff += fixed * fixed;
    fg += fixed * growing;
    gg += growing * growing;
    fy += fixed * y;
    gy += growing * y;
    yy += y * y;
  }
  const double determinant = ff * gg - fg * fg;
  const double fixed = (fy * gg - gy * fg) / determinant;
  const double factor = (gy * ff - fy * fg) / determinant;
  if (determinant > 0 && fixed >= 0 && factor >= 0) return yy - fixed * fy - factor * gy;
  return yy - std::max(fy * fy / ff, gy * gy / gg);
}

/// The interval holds every exponent that fits nearly as well as the best one: a profile likelihood.
Scaling fit_with_fixed_cost(SizedCosts costs) {
  double best = kCoarseStep;
  double least = chi_square_at(best, costs);
  const auto consider = [&](double exponent) {
    const double chi_square = chi_square_at(exponent, costs);
    if (exponent > kLargestExponent || chi_square >= least) return;
    best = exponent;
    least = chi_square;
  };
  for (int step = 2; step * kCoarseStep <= kLargestExponent; ++step) consider(step * kCoarseStep);
  for (double step = kCoarseStep; step > kExponentResolution;) {
    step /= 2;
    for (const double neighbour : {best - step, best + step}) consider(neighbour);
  }

  const double allowed = least + kNormal95 * kNormal95 * misfit_factor(least, costs.size(), 3);
  const auto end_towards = [&](double outside) {
    for (double inside = best; std::abs(outside - inside) > kExponentResolution;) {
      const double middle = (inside + outside) / 2;
      (chi_square_at(middle, costs) <= allowed ? inside : outside) = middle;
    }
    return outside;
  };
  return {best, end_towards(0), end_towards(kLargestExponent)};
}

bool shows_fixed_cost(SizedCosts costs) {
  return costs.size() >= kFewestSizes && costs.back().median >= kLeastGrowth * costs.front().median;
}

/// Where the last step alone makes the exponent, the interval must also hold what the rest suggests.
void doubt_last_step(SizedCosts costs, Scaling& scaling) {
  const SizedCosts before = largest_sizes(costs.first(costs.size() - 1));
  const Scaling last_step = fit_without_fixed_cost(costs.last(2));
  if (fit_without_fixed_cost(before).ci_low <= 0) {
    // A cost that is flat and then rises once fits any high exponent.
    scaling.exponent = std::min(scaling.exponent, last_step.exponent);
    scaling.ci_low = std::min(scaling.ci_low, last_step.ci_low);
  }
  if (costs.back().size >= kShortStep * before.back().size || !shows_fixed_cost(before)) return;
  if (const Scaling earlier = fit_with_fixed_cost(before); earlier.ci_high < last_step.ci_low)
    scaling.ci_low = std::min(scaling.ci_low, earlier.exponent);
}

}  // namespace

std::optional<Scaling> fit_scaling(const std::vector<SizedRuns>& runs) {
  const std::vector<SizedCost> costs = costs_by_size(runs);
  if (costs.size() < 2) return std::nullopt;
  const SizedCosts largest = largest_sizes(costs);
  if (!shows_fixed_cost(largest)) return fit_without_fixed_cost(largest);
  Scaling scaling = fit_with_fixed_cost(largest);
  doubt_last_step(costs, scaling);
  return scaling;
}

}  // namespace cppbench::analysis
