#include "analysis/profile_diff.h"

#include <gmock/gmock.h>

#include "analysis/explain/turn_diff.h"
#include "support/error.h"

namespace cppbench::analysis {
namespace {

// A profile in which each function has one node, and each millisecond is ten samples.
class DiffedProfile {
 public:
  DiffedProfile& add(const std::string& name, double milliseconds, std::optional<std::uint64_t> calls = {},
                     const std::string& file = "a.cpp") {
    const auto index = static_cast<std::uint32_t>(profile.functions.size());
    const bool library = name.starts_with("std::");
    FunctionProfile& entry = profile.functions.emplace_back();
    entry.id = std::hash<std::string>()(name);
    entry.function.name = entry.function.full_name = name;
    entry.function.file = file;
    entry.category = library ? Category::std_direct : Category::user;
    entry.figures.calls = calls;
    entry.figures.self.weight = entry.figures.total.weight = milliseconds * 1e6;
    profile.tree.push_back({library ? index - 1 : TreeNode::kRoot, index, entry.category, entry.figures});
    profile.total += entry.figures.self.weight;
    profile.quality.samples += static_cast<std::uint64_t>(milliseconds * 10);
    return *this;
  }

  Profile profile;
};

std::vector<std::string> changed_names(const std::vector<FunctionChange>& changes) {
  std::vector<std::string> names;
  names.reserve(changes.size());
  for (const FunctionChange& change : changes) names.push_back(change.name + " " + change.file);
  return names;
}

TEST(ProfileDiff, LibraryTimeIsChargedToItsCallerAndNoiseIsLeftOut) {
  const ProfileDiff diff = diff_profiles(
      DiffedProfile().add("steady", 500).add("rank", 1).add("std::sort", 100).add("gone", 50).profile,
      DiffedProfile().add("steady", 510).add("rank", 1).add("std::sort", 300).profile);
  ASSERT_THAT(changed_names(diff.time), testing::ElementsAre("rank a.cpp", "gone a.cpp"));
  EXPECT_EQ(diff.time[0].after->own, 301e6);
  EXPECT_FALSE(diff.time[1].after);
}

using TurnMaker = std::function<Profile(int turn)>;

std::vector<std::string> ranked_in_turns(const TurnMaker& before, const TurnMaker& after,
                                         std::optional<double> true_ratio, const std::string& edited = "") {
  const auto sampled = [](const TurnMaker& make) {
    SampledTurns side{make(0)};
    side.whole.quality.samples *= 8;
    for (int turn = 0; turn < 8; ++turn) side.turns.push_back(make(turn));
    return side;
  };
  const auto differs = [&](auto* /*before*/, auto* function) { return function->name == edited; };
  return changed_names(diff_turns(sampled(before), sampled(after), true_ratio, differs).time);
}

TurnMaker two_functions(const std::function<double(int)>& large, double small) {
  return [=](int turn) { return DiffedProfile().add("large", large(turn)).add("small", small).profile; };
}

TEST(TurnDiff, ASlowerMachineIsNotBlamedOnTheLargestFunction) {
  EXPECT_THAT(ranked_in_turns(two_functions([](int) { return 900; }, 100),
                              two_functions([](int) { return 900 * 1.3; }, 200 * 1.3), 1.1),
              testing::ElementsAre("small a.cpp"));
}

TEST(TurnDiff, AFunctionThatVariesBetweenRunsIsNotBlamedForItsLuck) {
  EXPECT_THAT(ranked_in_turns(two_functions([](int) { return 900; }, 100),
                              two_functions([](int turn) { return turn % 3 == 0 ? 1500 : 800; }, 150), {}),
              testing::ElementsAre("small a.cpp"));
}

TEST(TurnDiff, GrowthComesBeforeSavingsAndChangedCodeWinsANearTie) {
  const TurnMaker before = two_functions([](int) { return 900; }, 100);
  EXPECT_THAT(ranked_in_turns(before, two_functions([](int) { return 500; }, 150), {}),
              testing::ElementsAre("small a.cpp", "large a.cpp"));
  const TurnMaker both = two_functions([](int) { return 1130; }, 300);
  EXPECT_EQ(ranked_in_turns(before, both, {}).front(), "large a.cpp");
  EXPECT_EQ(ranked_in_turns(before, both, {}, "small").front(), "small a.cpp");
}

/// `large` and `small` spend all their time in one helper.
TurnMaker helped_functions(double large, double small) {
  return [=](int) {
    Profile profile = DiffedProfile().add("large", 0).add("small", 0).add("helper", large + small).profile;
    profile.tree.push_back(profile.tree.back());
    for (const std::uint32_t caller : {0, 1}) {
      profile.tree[2 + caller].parent = caller;
      profile.tree[2 + caller].figures.self.weight = 1e6 * (caller == 0 ? large : small);
    }
    return profile;
  };
}

TEST(TurnDiff, AHelperIsBlamedOnlyIfItGrewUnderAllItsCallersOrItsCodeChanged) {
  const TurnMaker before = helped_functions(900, 100);
  EXPECT_THAT(ranked_in_turns(before, helped_functions(900, 300), {}), testing::ElementsAre("small a.cpp"));
  EXPECT_THAT(ranked_in_turns(before, helped_functions(1080, 120), {}), testing::ElementsAre("helper a.cpp"));
  EXPECT_THAT(ranked_in_turns(before, helped_functions(900, 300), {}, "helper"),
              testing::ElementsAre("helper a.cpp"));
  EXPECT_THAT(ranked_in_turns(before, helped_functions(1100, 100), {}, "large"),
              testing::ElementsAre("large a.cpp"));
}

TEST(ProfileDiff, FunctionsMatchAcrossCheckoutsAndNamesakesStayApart) {
  DiffedProfile before;
  DiffedProfile after;
  before.add("main", 10, 1, "/old/v1.cpp").add("step", 10, 5, "/old/x.cpp").add("step", 10, 7, "/old/y.cpp");
  after.add("main", 10, 1, "/new/v2.cpp").add("step", 10, 9, "/new/y.cpp").add("step", 10, 5, "/new/x.cpp");
  before.add("main::{lambda@12}::operator()()", 10, 3);
  after.add("main::{lambda@140}::operator()()", 10, 3);
  const ProfileDiff diff = diff_profiles(before.profile, after.profile);
  EXPECT_THAT(diff.time, testing::IsEmpty());
  EXPECT_THAT(changed_names(diff.calls), testing::ElementsAre("step /new/y.cpp"));
}

TEST(ProfileDiff, CallsOfVaryingWorkAreNotCompared) {
  Profile varying = DiffedProfile().add("f", 10, 900).profile;
  varying.same_work = false;
  const ProfileDiff diff = diff_profiles(DiffedProfile().add("f", 10, 500).profile, varying);
  EXPECT_FALSE(diff.calls_compared);
  EXPECT_THAT(diff.calls, testing::IsEmpty());
}

TEST(ProfileDiff, UnknownCallsAreNotZero) {
  const Profile counted = DiffedProfile().add("f", 10, 5).add("g", 10, 5).profile;
  EXPECT_THAT(diff_profiles(DiffedProfile().add("f", 10).profile, counted).calls, testing::IsEmpty());
  EXPECT_THAT(
      changed_names(diff_profiles(DiffedProfile().add("f", 10).add("h", 1, 1).profile, counted).calls),
      testing::ElementsAre("g a.cpp", "h a.cpp"));
}

TEST(ProfileDiff, ALongerSleepIsNamed) {
  Profile before = DiffedProfile().add("work", 10).add("nap", 0).profile;
  before.has_waits = true;
  Profile after = before;
  after.tree[1].figures.self.wait_ns = 5e6;
  EXPECT_THAT(changed_names(diff_profiles(before, after).waits), testing::ElementsAre("nap a.cpp"));
}

TEST(ProfileDiff, DifferentEventsAreRefused) {
  const Profile time = DiffedProfile().add("f", 10).profile;
  Profile faults = time;
  faults.event = "page-faults";
  faults.event_is_time = false;
  EXPECT_THROW(diff_profiles(time, faults), Error);
}

TEST(ProfileDiff, InstancesForTwoLambdasDoNotSwap) {
  DiffedProfile before;
  DiffedProfile after;
  before.add("each<{lambda@9}>()", 10, 1).add("each<{lambda@20}>()", 10, 500);
  after.add("each<{lambda@21}>()", 10, 500).add("each<{lambda@10}>()", 10, 1);
  EXPECT_THAT(diff_profiles(before.profile, after.profile).calls, testing::IsEmpty());
}

TEST(ProfileDiff, CallsInsideTheLibraryDoNotHideTheirCause) {
  Profile before = DiffedProfile().add("look_up", 10, 5).add("std::_S_key", 1, 100).profile;
  Profile after = DiffedProfile().add("look_up", 10, 10).add("std::_S_key", 1, 200).profile;
  before.functions[1].category = after.functions[1].category = Category::std_internal;
  EXPECT_THAT(changed_names(diff_profiles(before, after).calls), testing::ElementsAre("look_up a.cpp"));
}

}  // namespace
}  // namespace cppbench::analysis
