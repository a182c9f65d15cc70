#pragma once

#include <cstddef>
#include <span>

/// The slow runs, which no median sees.
namespace cppbench::analysis {

/// The mean of the slowest tenth.
double tail_of(std::span<const double> times);

/// The evidence that one program has slow runs more often than another.
///
/// A run is slow if it takes some multiple of the median of both programs' runs. Where only one run of a pair
/// is slow, that is as likely to be either of two equal programs, so the sign test is exact here too.
struct SlowRuns {
  double threshold = 0;  // the one, of those tried, that tells the programs apart best
  std::size_t only_suspects = 0;
  std::size_t only_others = 0;
  double chance = 1;  // of such evidence at any of the thresholds, if the programs are equal
};

/// Time i of either belongs to pair i.
SlowRuns slow_runs_of(std::span<const double> suspect, std::span<const double> other);

}  // namespace cppbench::analysis
