#include "analysis/explain/turn_diff.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "analysis/bench/statistics.h"

namespace cppbench::analysis {
namespace {

// A function whose code changed goes before an unchanged one that grew about as much.
constexpr double kLeadOfChangedCode = 1.25;

using TurnCost = std::optional<double> OwnCost::*;

/// One side's costs, by a function's index in its whole profile.
class TurnCosts {
 public:
  /// With `total`, each turn's samples are scaled to add up to that.
  TurnCosts(const SampledTurns& side, std::optional<double> total)
      : whole_(side.whole), costs_(own_costs(whole_)) {
    std::map<symbols::FunctionId, std::size_t> index_of;
    for (std::size_t i = 0; i < whole_.functions.size(); ++i) index_of[whole_.functions[i].id] = i;
    const auto scale = [&](std::vector<OwnCost>& costs, const Profile& profile) {
      for (OwnCost& cost : costs) {
        for (const TurnCost member : {&OwnCost::own, &OwnCost::total})
          if (total && cost.*member && profile.total > 0) *(cost.*member) *= *total / profile.total;
      }
    };
    scale(costs_, whole_);
    for (const Profile& turn : side.turns) {
      std::vector<OwnCost> own = own_costs(turn);
      scale(own, turn);
      std::vector<OwnCost>& costs = turns_.emplace_back(costs_.size());
      for (std::size_t i = 0; i < own.size(); ++i) costs[index_of.at(turn.functions[i].id)] = own[i];
    }
  }

  const symbols::Function* function(std::optional<std::uint32_t> index) const {
    return index ? &whole_.functions[*index].function : nullptr;
  }
  std::optional<OwnCost> cost(std::optional<std::uint32_t> index) const {
    return index ? std::optional(costs_[*index]) : std::nullopt;
  }
  double in_turn(std::size_t turn, std::optional<std::uint32_t> index, TurnCost member) const {
    return index ? (turns_[turn][*index].*member).value_or(0) : 0;
  }

 private:
  const Profile& whole_;
  std::vector<OwnCost> costs_;
  std::vector<std::vector<OwnCost>> turns_;
};

struct Counterparts {
  std::optional<std::uint32_t> before;
  std::optional<std::uint32_t> after;
};

std::vector<Counterparts> all_counterparts(const Profile& before, const Profile& after) {
  std::vector<Counterparts> pairs(after.functions.size());
  for (std::uint32_t index = 0; index < pairs.size(); ++index) pairs[index].after = index;
  std::uint32_t index = 0;
  for (const std::optional<std::uint32_t> counterpart : counterparts_in(after, before))
    (counterpart ? pairs[*counterpart] : pairs.emplace_back()).before = index++;
  return pairs;
}

/// A few turns tell little of their own spread, so the margin widens as Student's t does.
double margin_of_mean(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  return values.size() < 2 ? 0 : (3 + 4 / (count - 1)) * *standard_deviation(values) / std::sqrt(count);
}

}  // namespace

ProfileDiff diff_turns(const SampledTurns& before, const SampledTurns& after,
                       std::optional<double> true_ratio, const CodeComparison& code_differs) {
  ProfileDiff diff = diff_of_totals(before.whole, after.whole);
  if (before.whole.total == 0 || after.whole.total == 0) true_ratio.reset();
  if (true_ratio) {
    diff.before.total = diff.after.total / *true_ratio;
    diff.before_scale = diff.before.total / before.whole.total;
  }
  const TurnCosts earlier(before, true_ratio ? std::optional(diff.before.total) : std::nullopt);
  const TurnCosts later(after, true_ratio ? std::optional(diff.after.total) : std::nullopt);
  const std::vector<Counterparts> functions = all_counterparts(before.whole, after.whole);

  const auto ranked_changes = [&](TurnCost member, const auto& least_change) {
    std::multimap<std::pair<bool, double>, FunctionChange, std::greater<>> ranked;
    for (const Counterparts& pair : functions) {
      std::vector<double> changes(after.turns.size());
      for (std::size_t turn = 0; turn < changes.size(); ++turn)
        changes[turn] = later.in_turn(turn, pair.after, member) - earlier.in_turn(turn, pair.before, member);
      const symbols::Function& function =
          *(pair.after ? later.function(pair.after) : earlier.function(pair.before));
      FunctionChange change{function.name, function.file, function.line, earlier.cost(pair.before),
                            later.cost(pair.after)};
      const double growth = mean_of(changes);
      const double size = std::abs(growth);
      const double margin = std::max(margin_of_mean(changes), least_change(change));
      // What a function whose code changed has gained is no surprise, and needs less evidence.
      if (size <= std::max(margin / 2, least_change(change))) continue;
      change.code_changed = code_differs(earlier.function(pair.before), later.function(pair.after));
      if (size <= margin && !change.code_changed) continue;
      ranked.emplace(
          std::pair(growth > 0, change.code_changed ? kLeadOfChangedCode * size : size - margin / 2), change);
    }
    std::vector<FunctionChange> changes;
    for (auto next = ranked.begin(); next != ranked.end() && changes.size() < kMostChangesKept; ++next)
      changes.push_back(next->second);
    return changes;
  };
  diff.time = ranked_changes(&OwnCost::own,
                             [&](const FunctionChange& change) { return least_own_change(change, diff); });
  if (!before.whole.has_waits || !after.whole.has_waits) return diff;
  double run_ns = after.whole.total;
  for (const FunctionProfile& entry : after.whole.functions) run_ns += entry.figures.self.wait_ns;
  diff.waits =
      ranked_changes(&OwnCost::wait_ns, [&](const FunctionChange&) { return kSmallestShareOfRun * run_ns; });
  return diff;
}

}  // namespace cppbench::analysis
