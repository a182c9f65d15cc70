#include "analysis/bench/tail.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>
#include <vector>

#include "analysis/bench/statistics.h"

namespace cppbench::analysis {
namespace {

// A busy machine makes many runs a little slow, and only a higher threshold then shows the program's own.
constexpr std::array kSlowFactors{1.2, 2.0, 4.0, 8.0};

double chance_of_heads(std::size_t at_least, std::size_t tosses) {
  double log_chance = -static_cast<double>(tosses) * std::numbers::ln2;
  double chance = std::exp(log_chance);
  for (std::size_t heads = tosses; heads > at_least; --heads) {
    log_chance += std::log(static_cast<double>(heads) / static_cast<double>(tosses - heads + 1));
    chance += std::exp(log_chance);
  }
  return chance;
}

}  // namespace

double tail_of(std::span<const double> times) {
  std::vector<double> slowest((times.size() + 9) / 10);
  std::partial_sort_copy(times.begin(), times.end(), slowest.begin(), slowest.end(), std::greater());
  return mean_of(slowest);
}

SlowRuns slow_runs_of(std::span<const double> suspect, std::span<const double> other) {
  std::vector<double> both(suspect.begin(), suspect.end());
  both.insert(both.end(), other.begin(), other.end());
  const double median = median_of(std::move(both));
  SlowRuns clearest;
  for (const double factor : kSlowFactors) {
    SlowRuns found{.threshold = factor * median};
    for (std::size_t pair = 0; pair < suspect.size(); ++pair) {
      const bool is_slow = suspect[pair] > found.threshold;
      if (is_slow != (other[pair] > found.threshold)) ++(is_slow ? found.only_suspects : found.only_others);
    }
    found.chance = chance_of_heads(found.only_suspects, found.only_suspects + found.only_others);
    if (found.chance <= clearest.chance) clearest = found;
  }
  clearest.chance = std::min(1.0, clearest.chance * kSlowFactors.size());
  return clearest;
}

}  // namespace cppbench::analysis
