#include "analysis/ranks/rank_join.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace cppbench::analysis {
namespace {

constexpr std::size_t kMostImbalances = 50;

/// A rank's samples in a function vary by about their root, and by chance alone the highest of n equal ranks
/// lies the root of 2 ln n such deviations above their mean.
bool exceeds_sampling_noise(const Imbalance& imbalance, double sample_ns) {
  constexpr double kMargin = 2;
  const double deviations = std::sqrt(2 * std::log(imbalance.time.ns.size())) + kMargin;
  return imbalance.excess_ns() > deviations * std::sqrt(imbalance.time.max() * sample_ns);
}

/// What a sample adds to one run. A rank that perf had no memory for takes far fewer samples than the others.
double coarsest_sample_ns(const Observations& sampled) {
  double coarsest = 0;
  for (const RankTally& rank : sampled.ranks) {
    if (rank.samples != 0)
      coarsest = std::max(coarsest, sampled.per_run(rank.sampled) / static_cast<double>(rank.samples));
  }
  return coarsest;
}

std::vector<Imbalance> imbalances_of(const Observations& sampled, const Profile& profile) {
  const double sample_ns = coarsest_sample_ns(sampled);
  std::vector<Imbalance> imbalances;
  for (std::uint32_t index = 0; index < profile.functions.size(); ++index) {
    const FunctionProfile& function = profile.functions[index];
    if (function.category != Category::user || function.figures.total.samples == 0) continue;
    Imbalance imbalance{.function = index};
    for (const RankTally& rank : sampled.ranks) {
      const auto found = rank.by_function.find(function.id);
      imbalance.time.ns.push_back(found != rank.by_function.end() ? sampled.per_run(found->second) : 0);
    }
    imbalance.is_beyond_noise = exceeds_sampling_noise(imbalance, sample_ns);
    if (imbalance.time.max() > 0) imbalances.push_back(std::move(imbalance));
  }
  std::ranges::stable_sort(imbalances, std::greater(), &Imbalance::excess_ns);
  imbalances.resize(std::min(imbalances.size(), kMostImbalances));
  return imbalances;
}

}  // namespace

RankProfile divide_among_ranks(const Observations& sampled, const Observations* waits,
                               const Profile& profile) {
  const std::size_t count = sampled.ranks.size();
  RankProfile divided{.in_mpi = {std::vector<double>(count)}, .imbalances = imbalances_of(sampled, profile)};
  std::map<std::string, ByRank> by_call;
  const auto add_call = [&](const std::string& name, std::size_t rank, double ns) {
    by_call[name].ns.resize(count);
    by_call[name].ns[rank] += ns;
    divided.in_mpi.ns[rank] += ns;
  };
  for (std::size_t rank = 0; rank < count; ++rank) {
    const RankTally& tally = sampled.ranks[rank];
    divided.hosts.push_back(tally.host);
    divided.computing.ns.push_back(sampled.per_run(tally.computing));
    for (const auto& [name, weight] : tally.in_mpi) add_call(name, rank, sampled.per_run(weight));
    if (waits == nullptr || rank >= waits->ranks.size()) continue;
    for (const auto& [name, ns] : waits->ranks[rank].blocked_in_mpi) add_call(name, rank, waits->per_run(ns));
  }
  for (auto& [name, time] : by_call) divided.mpi_calls.push_back({name, std::move(time)});
  std::ranges::stable_sort(divided.mpi_calls, std::greater(),
                           [](const MpiCall& call) { return call.time.sum(); });
  return divided;
}

}  // namespace cppbench::analysis
