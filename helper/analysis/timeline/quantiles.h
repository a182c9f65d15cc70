#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

namespace cppbench::analysis::timeline {

/// Quantiles of durations in bounded memory. They are exact up to a number of values. Past it they come from
/// a histogram with 64 steps to each doubling, and are off by at most 0.8% of the value plus a nanosecond.
class Quantiles {
 public:
  explicit Quantiles(std::size_t exact_values = 256) : exact_limit_(exact_values) {}

  void add(double ns) {
    min_ = count_ == 0 ? ns : std::min(min_, ns);
    max_ = std::max(max_, ns);
    if (++count_ <= exact_limit_) return exact_.push_back(ns);
    count_in_histogram(ns);
  }

  std::uint64_t count() const { return count_; }
  double min() const { return min_; }
  double max() const { return max_; }

  /// The smallest value that at least this share of the values do not exceed. There must be one.
  double quantile(double share) const;

 private:
  static constexpr unsigned kStepBits = 6;
  static constexpr unsigned kDroppedBits = 52 - kStepBits;
  using Doubling = std::array<std::uint64_t, 1U << kStepBits>;

  /// A double's exponent and first bits are its logarithm, near enough.
  static std::uint64_t step_of(double ns) {
    return (std::bit_cast<std::uint64_t>(ns + 1) - std::bit_cast<std::uint64_t>(1.0)) >> kDroppedBits;
  }
  static double middle_of(std::uint64_t step);

  void count_in_histogram(double ns) {
    const std::uint64_t step = step_of(ns);
    const std::uint64_t doubling = step >> kStepBits;
    if (doubling >= histogram_.size() || !histogram_[doubling]) [[unlikely]]
      add_doubling(doubling);
    ++(*histogram_[doubling])[step % std::tuple_size_v<Doubling>];
  }
  void add_doubling(std::size_t doubling);

  std::size_t exact_limit_;
  std::uint64_t count_ = 0;
  double min_ = 0;
  double max_ = 0;
  std::vector<double> exact_;  // the first values, which the histogram does not hold
  std::vector<std::unique_ptr<Doubling>> histogram_;
};

}  // namespace cppbench::analysis::timeline
