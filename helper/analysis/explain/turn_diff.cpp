#include "analysis/explain/turn_diff.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

#include "analysis/bench/statistics.h"

namespace cppbench::analysis {
namespace {

// A function whose code changed goes before an unchanged one that grew about as much.
constexpr double kLeadOfChangedCode = 1.25;

// A caller takes the blame from a helper if it has this share of the helper's growth, and its code has
// changed or its cost has grown by so many times the helper's percentage.
constexpr double kShareOfGrowthThatBlames = 0.75;
constexpr double kSteeperGrowthThatBlames = 1.5;
constexpr int kDeepestHelpers = 4;

using TurnCost = std::optional<double> OwnCost::*;

/// One side's costs, by a function's index in its whole profile.
class TurnCosts {
 public:
  /// With `total`, each turn's samples are scaled to add up to that.
  TurnCosts(const SampledTurns& side, std::optional<double> total,
            const std::set<symbols::FunctionId>& helpers)
      : whole_(side.whole), costs_(own_costs(whole_, helpers)) {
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
      std::vector<OwnCost> own = own_costs(turn, helpers);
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

struct RankedChange {
  Counterparts functions;
  FunctionChange change;
  double growth = 0;
  double before = 0;
};

struct Helpers {
  std::set<symbols::FunctionId> before;
  std::set<symbols::FunctionId> after;
};

/// Ranks the changes of one kind of cost.
struct TurnRanking {
  const SampledTurns& before;
  const SampledTurns& after;
  const ProfileDiff& totals;
  bool scales_turns;
  const CodeComparison& code_differs;
  TurnCost member;
  std::function<double(const FunctionChange&)> least_change;

  std::vector<RankedChange> rank(const Helpers& helpers) const {
    const TurnCosts earlier(before, scales_turns ? std::optional(totals.before.total) : std::nullopt,
                            helpers.before);
    const TurnCosts later(after, scales_turns ? std::optional(totals.after.total) : std::nullopt,
                          helpers.after);
    std::multimap<std::pair<bool, double>, RankedChange, std::greater<>> ranked;
    for (const Counterparts& pair : all_counterparts(before.whole, after.whole)) {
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
          std::pair(growth > 0, change.code_changed ? kLeadOfChangedCode * size : size - margin / 2),
          RankedChange{pair, change, growth, (change.before.value_or(OwnCost{}).*member).value_or(0)});
    }
    std::vector<RankedChange> changes;
    for (auto next = ranked.begin(); next != ranked.end() && changes.size() < kMostChangesKept; ++next)
      changes.push_back(next->second);
    return changes;
  }

  /// The function that grew most may be a helper that only does what one caller now asks of it.
  std::vector<RankedChange> rank_through_helpers() const {
    std::vector<RankedChange> plain = rank({});
    if (plain.empty() || plain.front().growth < 0) return plain;
    const RankedChange& first = plain.front();
    Helpers helpers;
    RankedChange suspect = first;
    for (int depth = 0; depth < kDeepestHelpers && !suspect.change.code_changed; ++depth) {
      if (const auto index = suspect.functions.before)
        helpers.before.insert(before.whole.functions[*index].id);
      if (const auto index = suspect.functions.after) helpers.after.insert(after.whole.functions[*index].id);
      std::vector<RankedChange> folded = rank(helpers);
      if (folded.empty() || folded.front().growth < kShareOfGrowthThatBlames * first.growth) break;
      suspect = folded.front();
      // One that grew about as much by itself is another cause, and no caller.
      const auto is_suspect = [&](const RankedChange& other) {
        return other.functions.after == suspect.functions.after;
      };
      if (const auto own = std::ranges::find_if(plain, is_suspect);
          own != plain.end() && suspect.growth - own->growth < kShareOfGrowthThatBlames * first.growth)
        break;
      if (suspect.change.code_changed ||
          suspect.growth * first.before > kSteeperGrowthThatBlames * first.growth * suspect.before)
        return folded;
    }
    return plain;
  }

  std::vector<FunctionChange> changes() const {
    std::vector<FunctionChange> list;
    std::ranges::transform(rank_through_helpers(), std::back_inserter(list), &RankedChange::change);
    return list;
  }
};

}  // namespace

ProfileDiff diff_turns(const SampledTurns& before, const SampledTurns& after,
                       std::optional<double> true_ratio, const CodeComparison& code_differs) {
  ProfileDiff diff = diff_of_totals(before.whole, after.whole);
  if (before.whole.total == 0 || after.whole.total == 0) true_ratio.reset();
  if (true_ratio) {
    diff.before.total = diff.after.total / *true_ratio;
    diff.before_scale = diff.before.total / before.whole.total;
  }
  const auto changes_of = [&](TurnCost member, const auto& least_change) {
    return TurnRanking{before, after, diff, true_ratio.has_value(), code_differs, member, least_change}
        .changes();
  };
  diff.time =
      changes_of(&OwnCost::own, [&](const FunctionChange& change) { return least_own_change(change, diff); });
  if (!before.whole.has_waits || !after.whole.has_waits) return diff;
  double run_ns = after.whole.total;
  for (const FunctionProfile& entry : after.whole.functions) run_ns += entry.figures.self.wait_ns;
  diff.waits =
      changes_of(&OwnCost::wait_ns, [&](const FunctionChange&) { return kSmallestShareOfRun * run_ns; });
  return diff;
}

}  // namespace cppbench::analysis
