#include "analysis/ranks/rank_profile.h"

#include <algorithm>
#include <numeric>

namespace cppbench::analysis {

double ByRank::sum() const { return std::accumulate(ns.begin(), ns.end(), 0.0); }

double ByRank::min() const { return *std::min_element(ns.begin(), ns.end()); }

std::size_t ByRank::highest_rank() const {
  return static_cast<std::size_t>(std::max_element(ns.begin(), ns.end()) - ns.begin());
}

}  // namespace cppbench::analysis
