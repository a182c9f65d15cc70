#include "analysis/timeline/quantiles.h"

#include <cmath>

namespace cppbench::analysis::timeline {

double Quantiles::middle_of(std::uint64_t step) {
  const std::uint64_t half_step = std::uint64_t{1} << (kDroppedBits - 1);
  return std::bit_cast<double>(std::bit_cast<std::uint64_t>(1.0) + (step << kDroppedBits) + half_step) - 1;
}

void Quantiles::add_doubling(std::size_t doubling) {
  if (doubling >= histogram_.size()) histogram_.resize(doubling + 1);
  histogram_[doubling] = std::make_unique<Doubling>();
}

double Quantiles::quantile(double share) const {
  std::vector<std::pair<double, std::uint64_t>> counted;
  counted.reserve(exact_.size());
  for (const double ns : exact_) counted.emplace_back(ns, 1);
  for (std::size_t doubling = 0; doubling < histogram_.size(); ++doubling) {
    if (!histogram_[doubling]) continue;
    std::uint64_t step = doubling << kStepBits;
    for (const std::uint64_t count : *histogram_[doubling]) {
      if (count != 0) counted.emplace_back(std::clamp(middle_of(step), min_, max_), count);
      ++step;
    }
  }
  std::sort(counted.begin(), counted.end());

  // 0.95 times 100 must not round up to a 96th value.
  const auto rank = static_cast<std::uint64_t>(std::ceil(share * static_cast<double>(count_) - 1e-6));
  std::uint64_t below = 0;
  for (const auto& [ns, count] : counted) {
    below += count;
    if (below >= rank) return ns;
  }
  return max_;
}

}  // namespace cppbench::analysis::timeline
