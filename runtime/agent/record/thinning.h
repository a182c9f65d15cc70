#pragma once

#include <cstdint>

namespace cppbench::agent {

/// Keeps a long recording small. Each time the kept samples have filled the budget, only half as many of
/// the next are kept, and those weigh twice as much. The size then grows with the logarithm of the time.
class Thinning {
 public:
  explicit Thinning(std::uint64_t budget_bytes) : budget_(budget_bytes) {}

  /// The weight to record the sample with, or 0 to leave it out.
  std::uint64_t admit(std::uint64_t weight) {
    // A sample that is heavy already, such as one for a long system call, is always kept.
    if (weight >= least_weight_) return weight;
    return next_random() % least_weight_ < weight ? least_weight_ : 0;
  }

  void count_kept(std::uint64_t weight, std::uint64_t bytes) {
    // A small sample costs the helper as much time as a larger one.
    constexpr std::uint64_t kLeastCost = 128;
    spent_ += bytes > kLeastCost ? bytes : kLeastCost;
    weight_ += weight;
    ++samples_;
    if (spent_ < budget_) return;
    least_weight_ = 2 * (weight_ / samples_);
    spent_ = weight_ = samples_ = 0;
  }

 private:
  std::uint64_t next_random() {
    random_ = random_ * 6364136223846793005U + 1442695040888963407U;
    return random_ >> 20;
  }

  std::uint64_t budget_;
  std::uint64_t least_weight_ = 0;
  std::uint64_t spent_ = 0;
  std::uint64_t weight_ = 0;
  std::uint64_t samples_ = 0;
  std::uint64_t random_ = 1;
};

}  // namespace cppbench::agent
