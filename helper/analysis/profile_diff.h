#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "analysis/profile.h"

namespace cppbench::analysis {

inline constexpr std::size_t kMostChangesKept = 100;
inline constexpr double kSmallestShareOfRun = 0.005;  // that a change must have to be listed

/// What one run spent in a function. Library code is charged to the user's function that called it, because
/// that is where a change is made.
struct OwnCost {
  std::optional<double> own;
  std::optional<double> total;
  std::optional<double> wait_ns;
  std::optional<double> calls;
  std::optional<HeapCost> heap;
};

struct FunctionChange {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  std::optional<OwnCost> before;  // nothing: that side lacks the function
  std::optional<OwnCost> after;
  bool code_changed = false;  // known only where a gate had both sides' sources

  /// Before and after. A side that lacks the function has 0.
  std::pair<double, double> heap_amounts(const HeapFigure& figure) const;
};

struct DiffSide {
  std::string label;
  double total = 0;
  std::uint64_t samples = 0;
  std::optional<HeapCost> heap;
};

/// docs/schemas/diff.schema.json describes each member.
struct ProfileDiff {
  DiffSide before;
  DiffSide after;
  std::string event;
  bool event_is_time = true;
  bool outside_main = false;  // `time` and `waits` are those before and after main()
  bool per_iteration = false;
  double before_scale = 1;
  bool calls_compared = false;
  std::vector<FunctionChange> time;
  std::vector<FunctionChange> waits;
  std::vector<FunctionChange> calls;
  std::vector<FunctionChange> heap;
};

/// One for each of the profile's functions. The `helpers` are charged to their callers, as library code is.
std::vector<OwnCost> own_costs(const Profile& profile, const std::set<symbols::FunctionId>& helpers = {});

/// For each of before's functions, its index in after.
std::vector<std::optional<std::uint32_t>> counterparts_in(const Profile& after, const Profile& before);

/// A difference that lists no function yet. The caller gives the sides their labels.
ProfileDiff diff_of_totals(const Profile& before, const Profile& after);

/// A smaller change of the function's own cost may be the luck of sampling, or is not worth a line.
double least_own_change(const FunctionChange& change, const ProfileDiff& diff);

/// Any change counts, since the figures are exact.
void add_heap_changes(const Profile& before, const Profile& after, ProfileDiff& diff);

/// For two profiles that were taken at different times, so that a change in the machine's speed shows too.
ProfileDiff diff_profiles(const Profile& before, const Profile& after);

}  // namespace cppbench::analysis
