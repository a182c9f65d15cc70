#include "analysis/bench/suite.h"

#include <gtest/gtest.h>

#include "support/warnings/timing.h"

namespace cppbench::analysis {
namespace {

/// Linear work, whose longer runs lose ever more time to something else.
Suite suite_with_delays(const Warnings& warnings) {
  Suite suite{.max_exponent = 1.2};
  for (const auto& [size, delay] : {std::pair(1000, 1), {4000, 2}, {16000, 4}}) {
    BenchResult result{.warnings = warnings};
    const double work_ns = 1000.0 * size;
    result.candidate.metrics = {{.metric = metric_named(kTime), .values = std::vector(10, work_ns * delay)},
                                {.metric = metric_named(kCpuTime), .values = std::vector(10, work_ns)}};
    suite.cases.push_back({.name = std::to_string(size), .arguments = {{"n", std::to_string(size)}}});
    suite.cases.back().result = result;
  }
  judge_suite(suite);
  return suite;
}

TEST(SuiteExponent, IsNotRaisedByOtherProgramsOnTheCore) {
  const Suite suite = suite_with_delays({warnings::kWaitedForCore()});
  EXPECT_NEAR(suite.scaling.at(0).fit.exponent, 1, 0.01);
  EXPECT_FALSE(suite.failed());
}

TEST(SuiteExponent, IsNotFittedToAnIndex) {
  Suite suite = suite_with_delays({});
  suite = {.cases = suite.cases};
  for (std::size_t index = 0; index < suite.cases.size(); ++index)
    suite.cases[index].arguments = {{"n", std::to_string(index)}};
  judge_suite(suite);
  EXPECT_TRUE(suite.scaling.empty());
}

TEST(SuiteExponent, CountsTheProgramsOwnWaits) {
  const Suite suite = suite_with_delays({});
  EXPECT_NEAR(suite.scaling.at(0).fit.exponent, 1.5, 0.01);
  EXPECT_TRUE(suite.failed());
}

}  // namespace
}  // namespace cppbench::analysis
