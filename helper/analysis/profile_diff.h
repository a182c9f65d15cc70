#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/profile.h"

namespace cppbench::analysis {

/// What one run spent in a function. Library code is charged to the user's function that called it, because
/// that is where a change is made.
struct OwnCost {
  std::optional<double> own;
  std::optional<double> total;
  std::optional<double> wait_ns;
  std::optional<double> calls;
};

struct FunctionChange {
  std::string name;
  std::string file;
  std::uint32_t line = 0;
  std::optional<OwnCost> before;  // nothing: that side lacks the function
  std::optional<OwnCost> after;
};

struct DiffSide {
  std::string label;
  double total = 0;
  std::uint64_t samples = 0;
};

/// docs/schemas/diff.schema.json describes each member.
struct ProfileDiff {
  DiffSide before;
  DiffSide after;
  std::string event;
  bool event_is_time = true;
  double before_scale = 1;
  bool calls_compared = false;
  std::vector<FunctionChange> time;
  std::vector<FunctionChange> waits;
  std::vector<FunctionChange> calls;
};

/// One for each of the profile's functions.
std::vector<OwnCost> own_costs(const Profile& profile);

/// For each of before's functions, its index in after.
std::vector<std::optional<std::uint32_t>> counterparts_in(const Profile& after, const Profile& before);

/// Two profiles are taken one after the other, and the machine's speed changes meanwhile. `true_ratio`, of
/// after's total to before's, is known where paired runs measured it, and takes that change out.
/// The caller gives the sides their labels.
ProfileDiff diff_profiles(const Profile& before, const Profile& after, std::optional<double> true_ratio);

}  // namespace cppbench::analysis
