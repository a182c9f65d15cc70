#include "analysis/profile_diff.h"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <tuple>

#include "support/error.h"

namespace cppbench::analysis {
namespace {

constexpr double kNoiseDeviations = 3;

constexpr double kSmallestWaitChange = 0.05;

using MatchKey = std::tuple<std::string, std::string, std::size_t>;

// A lambda is named after its line, as in {lambda@12}.
std::string name_without_lines(const symbols::Function& function) {
  std::string name;
  for (const char c : function.full_name) {
    if (!name.ends_with('@') || c < '0' || c > '9') name += c;
  }
  return name;
}

// Paths and lines differ between two checkouts, so a function is known by its name. Where either profile has
// that name twice, the file's name and then the order of their places tell them apart.
std::map<MatchKey, std::size_t> functions_by_key(const Profile& profile, const Profile& other) {
  std::map<std::string, std::pair<int, int>> uses;
  for (const FunctionProfile& entry : profile.functions) ++uses[name_without_lines(entry.function)].first;
  for (const FunctionProfile& entry : other.functions) ++uses[name_without_lines(entry.function)].second;

  std::vector<std::size_t> by_place(profile.functions.size());
  for (std::size_t i = 0; i < by_place.size(); ++i) by_place[i] = i;
  const auto place = [&](std::size_t i) {
    const symbols::Function& function = profile.functions[i].function;
    // Instances of one template differ only in their lambdas' lines, which keep their order when they move.
    return std::tuple_cat(std::tie(function.file, function.line, function.module),
                          std::tuple(function.full_name.size()), std::tie(function.full_name));
  };
  std::sort(by_place.begin(), by_place.end(),
            [&](std::size_t a, std::size_t b) { return place(a) < place(b); });

  std::map<std::pair<std::string, std::string>, std::size_t> seen;
  std::map<MatchKey, std::size_t> keys;
  for (const std::size_t i : by_place) {
    const symbols::Function& function = profile.functions[i].function;
    const std::string name = name_without_lines(function);
    const auto [here, there] = uses[name];
    const std::string file = here > 1 || there > 1 ? std::filesystem::path(function.file).filename() : "";
    keys.emplace(MatchKey{name, file, seen[{name, file}]++}, i);
  }
  return keys;
}

std::vector<FunctionChange> match_functions(const Profile& before, const Profile& after) {
  std::map<MatchKey, FunctionChange> matched;
  const auto enter = [&](const Profile& profile, const Profile& other, auto side) {
    const std::vector<OwnCost> costs = own_costs(profile);
    for (const auto& [key, index] : functions_by_key(profile, other)) {
      const symbols::Function& function = profile.functions[index].function;
      FunctionChange& change = matched[key];
      change.name = function.name;
      change.file = function.file;
      change.line = function.line;
      OwnCost& cost = (change.*side).emplace(costs[index]);
      // They change many times more than the call of the user's that caused it, and would hide that one.
      if (profile.functions[index].category == Category::std_internal) cost.calls.reset();
    }
  };
  enter(before, after, &FunctionChange::before);
  enter(after, before, &FunctionChange::after);
  std::vector<FunctionChange> changes;
  changes.reserve(matched.size());
  for (auto& [key, change] : matched) changes.push_back(std::move(change));
  return changes;
}

template <typename Value>
std::pair<double, double> both_values(const FunctionChange& change, std::optional<Value> OwnCost::*member) {
  const auto value = [&](const std::optional<OwnCost>& cost) {
    return cost ? static_cast<double>(((*cost).*member).value_or(0)) : 0;
  };
  return {value(change.before), value(change.after)};
}

// Those with a size above zero, the largest first.
std::vector<FunctionChange> largest_changes(const std::vector<FunctionChange>& changes,
                                            const std::function<double(const FunctionChange&)>& size_of) {
  std::multimap<double, const FunctionChange*, std::greater<>> by_size;
  for (const FunctionChange& change : changes) {
    if (const double size = size_of(change); size > 0) by_size.emplace(size, &change);
  }
  std::vector<FunctionChange> largest;
  for (auto next = by_size.begin(); next != by_size.end() && largest.size() < kMostChangesKept; ++next)
    largest.push_back(*next->second);
  return largest;
}

double own_change_beyond_noise(const FunctionChange& change, const ProfileDiff& diff) {
  const auto [before, after] = both_values(change, &OwnCost::own);
  const double size = std::abs(after - before);
  return size > least_own_change(change, diff) ? size : 0;
}

double notable_wait_change(const FunctionChange& change, const ProfileDiff& diff) {
  const auto [before, after] = both_values(change, &OwnCost::wait_ns);
  const double run = std::max({diff.event_is_time ? diff.after.total : 0, before, after});
  const double size = std::abs(after - before);
  return size > kSmallestWaitChange * run ? size : 0;
}

// A function that is there and has no count was not instrumented: its calls are unknown, not zero.
double known_call_change(const FunctionChange& change) {
  if ((change.before && !change.before->calls) || (change.after && !change.after->calls)) return 0;
  const auto [before, after] = both_values(change, &OwnCost::calls);
  return std::abs(after - before);
}

// The figures are exact, so any change counts. Each is taken as a share of the larger side's whole, and the
// memory that is held comes before that which passes through.
double heap_change(const FunctionChange& change, const ProfileDiff& diff) {
  constexpr double kWeightOfPassing = 0.1;
  double size = 0;
  const double held = std::max(diff.before.heap->peak_bytes + diff.before.heap->mapped_bytes,
                               diff.after.heap->peak_bytes + diff.after.heap->mapped_bytes);
  for (const HeapFigure& figure : kHeapFigures) {
    const auto [before, after] = change.heap_amounts(figure);
    if (before == after) continue;
    const double passing = std::max(*diff.before.heap.*figure.member, *diff.after.heap.*figure.member);
    size += std::abs(after - before) / (figure.is_of_a_moment ? held : passing / kWeightOfPassing);
  }
  return size;
}

bool has_call_counts(const Profile& profile) {
  return std::any_of(profile.functions.begin(), profile.functions.end(),
                     [](const FunctionProfile& entry) { return entry.figures.calls.has_value(); });
}

}  // namespace

std::pair<double, double> FunctionChange::heap_amounts(const HeapFigure& figure) const {
  const auto amount = [&](const std::optional<OwnCost>& cost) {
    return cost && cost->heap ? *cost->heap.*figure.member : 0;
  };
  return {amount(before), amount(after)};
}

std::vector<OwnCost> own_costs(const Profile& profile, const std::set<symbols::FunctionId>& helpers) {
  std::vector<double> own(profile.functions.size());
  std::vector<double> waited(profile.functions.size());
  std::vector<std::optional<std::uint32_t>> user_above(profile.tree.size());
  for (std::size_t i = 0; i < profile.tree.size(); ++i) {
    const TreeNode& node = profile.tree[i];
    const bool is_helper = helpers.contains(profile.functions.at(node.function).id);
    if (!is_helper && (node.category == Category::user || node.category == Category::generated)) {
      user_above[i] = node.function;
    } else if (node.parent != TreeNode::kRoot) {
      user_above[i] = user_above.at(node.parent);
    }
    const std::uint32_t owner = user_above[i].value_or(node.function);
    own.at(owner) += node.figures.self.weight;
    waited.at(owner) += node.figures.self.wait_ns;
  }

  std::vector<OwnCost> costs(profile.functions.size());
  for (std::size_t i = 0; i < costs.size(); ++i) {
    costs[i].calls = profile.functions[i].figures.calls;
    if (profile.heap) costs[i].heap = profile.functions[i].figures.self.heap;
    if (profile.has_waits) costs[i].wait_ns = waited[i];
    if (profile.quality.samples == 0) continue;
    costs[i].own = own[i];
    costs[i].total = profile.functions[i].figures.total.weight;
  }
  return costs;
}

std::vector<std::optional<std::uint32_t>> counterparts_in(const Profile& after, const Profile& before) {
  std::vector<std::optional<std::uint32_t>> counterparts(before.functions.size());
  const std::map<MatchKey, std::size_t> in_after = functions_by_key(after, before);
  for (const auto& [key, index] : functions_by_key(before, after)) {
    if (const auto found = in_after.find(key); found != in_after.end()) counterparts[index] = found->second;
  }
  return counterparts;
}

// Samples are counted, so the variance of a cost is the cost times the weight of one sample.
double least_own_change(const FunctionChange& change, const ProfileDiff& diff) {
  const auto [before, after] = both_values(change, &OwnCost::own);
  const auto weight = [](const DiffSide& side) {
    return side.total / std::max(static_cast<double>(side.samples), 1.0);
  };
  const double noise = std::sqrt(before * weight(diff.before) + after * weight(diff.after));
  return std::max(kNoiseDeviations * noise,
                  kSmallestShareOfRun * std::max(diff.before.total, diff.after.total));
}

ProfileDiff diff_of_totals(const Profile& before, const Profile& after) {
  const bool sampled = before.quality.samples > 0 && after.quality.samples > 0;
  if (sampled && before.event != after.event && !(before.event_is_time && after.event_is_time)) {
    fail("one profile sampled {} and the other {}. Profile both with the same CPPBENCH_EVENT.", before.event,
         after.event);
  }
  if (before.per_iteration != after.per_iteration)
    fail("one profile is of an iteration of a case, and the other of a whole run");
  ProfileDiff diff;
  diff.per_iteration = after.per_iteration;
  diff.event = after.event;
  diff.event_is_time = after.event_is_time;

  diff.before = {.label = "", .total = before.total, .samples = before.quality.samples};
  diff.after = {.label = "", .total = after.total, .samples = after.quality.samples};

  return diff;
}

void add_heap_changes(const Profile& before, const Profile& after, ProfileDiff& diff) {
  if (before.heap) diff.before.heap = before.heap->total;
  if (after.heap) diff.after.heap = after.heap->total;
  if (before.heap && after.heap)
    diff.heap = largest_changes(match_functions(before, after),
                                [&](auto& change) { return heap_change(change, diff); });
}

ProfileDiff diff_profiles(const Profile& before, const Profile& after) {
  ProfileDiff diff = diff_of_totals(before, after);
  const std::vector<FunctionChange> changes = match_functions(before, after);
  if (diff.before.samples > 0 && diff.after.samples > 0)
    diff.time = largest_changes(changes, [&](auto& change) { return own_change_beyond_noise(change, diff); });
  if (before.has_waits && after.has_waits)
    diff.waits = largest_changes(changes, [&](auto& change) { return notable_wait_change(change, diff); });
  add_heap_changes(before, after, diff);
  // Where the work varies, the calls differ by chance.
  diff.calls_compared =
      has_call_counts(before) && has_call_counts(after) && before.same_work && after.same_work;
  if (diff.calls_compared) diff.calls = largest_changes(changes, known_call_change);
  return diff;
}

}  // namespace cppbench::analysis
