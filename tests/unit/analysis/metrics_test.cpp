#include "analysis/bench/metrics.h"

#include <gmock/gmock.h>

#include <cmath>

#include "analysis/bench/printed_metric.h"
#include "analysis/bench/stopping_rule.h"
#include "support/error.h"

namespace cppbench::analysis {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

/// Twenty pairs that all give the same figure, and take the same time.
BenchResult judged_figure(double baseline, double candidate, Better better = Better::lower) {
  const Metrics metrics{metric_named(kTime), {.name = "figure", .title = "figure", .better = better}};
  const auto runs = [](double value) {
    return std::vector<Run>(20, {.readings = {{kTime, {1e7}}, {"figure", {value}}}});
  };
  const StoppingRule rule({.fixed_runs = 20}, {}, metrics, 0.01);
  return rule.conclude({}, {runs(candidate), runs(baseline)}, metrics, StopCause::fixed_runs);
}

double printed(const std::string& pattern, const std::string& output) {
  return printed_metric({"figure", pattern}).read({.output = output})->value;
}

TEST(Metrics, ValuesBelowOneAreComparedAsTheyAre) {
  const BenchResult result = judged_figure(0.002, 0.003);
  EXPECT_DOUBLE_EQ(result.comparison->find("figure")->ratio, 1.5);
  EXPECT_THAT(result.gate.failed_metrics, testing::ElementsAre("figure"));
}

TEST(Metrics, ZeroIsAValue) {
  EXPECT_EQ(judged_figure(0, 0).comparison->find("figure")->verdict, Verdict::same);
  EXPECT_TRUE(judged_figure(0, 1).failed());
  EXPECT_TRUE(std::isinf(judged_figure(0, 1).comparison->find("figure")->ratio));
  EXPECT_EQ(judged_figure(1, 0).comparison->find("figure")->verdict, Verdict::faster);
}

TEST(Metrics, TheDirectionDecidesWhatIsARegression) {
  EXPECT_FALSE(judged_figure(100, 200, Better::higher).failed());
  EXPECT_FALSE(judged_figure(100, 96, Better::higher).failed());
  EXPECT_THAT(judged_figure(100, 90, Better::higher).gate.findings.front().text,
              HasSubstr("fall in figure is at least 10.0%"));
  EXPECT_TRUE(judged_figure(-10, -5).failed());
  EXPECT_FALSE(judged_figure(-10, -5, Better::higher).failed());
}

TEST(Metrics, ManyIterationsResolveLessThanATickOfTheClock) {
  const auto runs = [](double time) {
    return std::vector<analysis::Run>(20, {.iterations = 1e6, .readings = {{kTime, {time}}}});
  };
  EXPECT_EQ(compare_metric(runs(0.33), runs(0.3), metric_named(kTime), {0.01, 0.99, 1})->verdict,
            Verdict::slower);
}

TEST(Metrics, APrintedFigureIsTheFirstGroupOfTheFirstMatch) {
  EXPECT_EQ(printed(R"(^rate: +([\d.]+))", std::string("warm-up rate: 1\0\nrate:  2.5\r\nrate: 3", 36)), 2.5);
  EXPECT_EQ(printed(R"((\S+) bytes)", "1,234,567 bytes"), 1234567);
  EXPECT_EQ(printed("=(.*)", "x=-1.5e-3"), -0.0015);
}

TEST(Metrics, AFigureThatCannotBeReadShowsTheOutput) {
  EXPECT_THAT([] { printed("size ([0-9]+)", "usage: foo FILE"); },
              ThrowsMessage<Error>(HasSubstr("usage: foo FILE")));
  EXPECT_THAT([] { printed("size ([0-9,]+)", "size 1,5"); },
              ThrowsMessage<Error>(HasSubstr("\"1,5\", which is no number")));
  EXPECT_THAT([] { printed("size [0-9]+", ""); }, ThrowsMessage<Error>(HasSubstr("needs parentheses")));
  EXPECT_THAT([] { printed(".*?([0-9]+)", "123"); }, ThrowsMessage<Error>(HasSubstr("not supported")));
}

}  // namespace
}  // namespace cppbench::analysis
