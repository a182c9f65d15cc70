#include <gmock/gmock.h>

#include "support/error.h"
#include "workflow/simulated_suite.h"

namespace cppbench::workflow {
namespace {

using analysis::CaseResult;
using testing::ElementsAre;

bool has_failed(const CaseResult& one) { return one.failed(); }

bool is_called_changed(const CaseResult& one) {
  const analysis::Verdict verdict = one.result->comparison->time().verdict;
  return verdict == analysis::Verdict::slower || verdict == analysis::Verdict::faster;
}

SimulatedSuite suite_with_one_slower(std::size_t size) {
  SimulatedSuite suite;
  suite.size = size;
  suite.time_of = [](std::size_t number, project::Side side) {
    return number == 77 && side == project::Side::candidate ? 2300 : 2000;
  };
  suite.measure();
  return suite;
}

TEST(ManyCases, OnlyTheSlowerOneFailsAndTheTimeGrowsWithTheCases) {
  const SimulatedSuite small = suite_with_one_slower(200);
  const SimulatedSuite large = suite_with_one_slower(2000);
  for (const SimulatedSuite* suite : {&small, &large}) {
    EXPECT_THAT(suite->names_of(has_failed), ElementsAre("77"));
    EXPECT_THAT(suite->names_of([](auto& one) { return one.result->gate.undecided; }), ElementsAre());
  }
  EXPECT_LT(small.now, 30);
  EXPECT_LT(large.now, 10 * small.now);
}

TEST(ManyCases, FalseAlarmsAreBoundedOverTheSuite) {
  // Every case is exactly at the limit, which is the hardest for the gate.
  int failed_suites = 0;
  int changed_suites = 0;
  constexpr int kTrials = 20;
  for (int seed = 1; seed <= kTrials; ++seed) {
    for (const double candidate_ns : {2000, 2100}) {
      SimulatedSuite suite;
      suite.size = 100;
      suite.seed = seed;
      suite.plan.max_time_s = 1;
      suite.time_of = [=](std::size_t, project::Side side) {
        return side == project::Side::candidate ? candidate_ns : 2000;
      };
      suite.measure();
      failed_suites += suite.names_of(has_failed).empty() ? 0 : 1;
      if (candidate_ns == 2000) changed_suites += suite.names_of(is_called_changed).empty() ? 0 : 1;
    }
  }
  EXPECT_LE(failed_suites, 1);
  EXPECT_LE(changed_suites, 1);
}

TEST(ManyCases, ACrashEndsItsCaseAndNoOther) {
  SimulatedSuite suite;
  suite.size = 50;
  suite.plan.fixed_runs = 5;
  int runs_of_late_crash = 0;
  suite.time_of = [&](std::size_t number, project::Side side) {
    if (side == project::Side::baseline) return number == 30 ? -1 : 2000;
    return number == 10 || (number == 20 && ++runs_of_late_crash == 6) ? -1 : 2000;
  };
  suite.measure();
  EXPECT_THAT(suite.names_of(has_failed), ElementsAre("10", "20"));
  EXPECT_THAT(suite.names_of([](auto& one) { return one.result && !one.result->comparison; }),
              ElementsAre("30"));
  EXPECT_EQ(
      suite.names_of([](auto& one) { return one.result && one.result->candidate.summary.runs == 5; }).size(),
      48U);
}

Listing listing_of(const std::vector<std::pair<std::string, std::string>>& scopes_and_names) {
  Listing listing;
  for (const auto& [scope, name] : scopes_and_names)
    listing.cases.push_back({.id = listing.cases.size() + 1, .name = name, .scope = scope});
  return listing;
}

std::vector<std::string> case_names(const std::vector<Case>& cases) {
  std::vector<std::string> names;
  names.reserve(cases.size());
  for (const Case& each : cases)
    names.push_back(each.outcome.name + (each.is_live() ? each.is_paired() ? "" : " (new)" : " (gone)"));
  return names;
}

TEST(CaseNames, AreDistinctAndPairTheSides) {
  const std::vector<Case> cases =
      pair_cases({listing_of({{"x", "a"}, {"x", "a"}, {"x", "a #2"}, {"x", "b"}, {"y", "b"}, {"x", ""}}),
                  listing_of({{"x", "old"}, {"y", "b"}, {"x", "a"}})});
  EXPECT_THAT(case_names(cases), ElementsAre("a", "a #3 (new)", "a #2 (new)", "x/b (new)", "y/b",
                                             "[no name] (new)", "old (gone)"));
  EXPECT_EQ(cases[4].sides.baseline->order.id, 2U);
}

TEST(CaseNames, ShardsDivideThemAndAFilterMustMatchTheCandidate) {
  const auto selected = [](const project::CaseSelection& selection) {
    std::vector<Case> cases =
        pair_cases({listing_of({{"", "c"}, {"", "a"}, {"", "b"}}), listing_of({{"", "d"}})});
    select_cases(cases, selection, false);
    return case_names(cases);
  };
  EXPECT_THAT(selected({.shard = project::Shard{1, 2}}), ElementsAre("c (new)", "a (new)"));
  EXPECT_THAT(selected({.shard = project::Shard{2, 2}}), ElementsAre("b (new)", "d (gone)"));
  EXPECT_THAT(selected({.filter = "a|b", .shard = project::Shard{3, 3}}), ElementsAre());
  EXPECT_THAT([&] { selected({.filter = "d"}); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("matches none")));
}

}  // namespace
}  // namespace cppbench::workflow
