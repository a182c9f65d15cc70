#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "analysis/bench/run_summary.h"
#include "analysis/bench/statistics.h"

namespace cppbench::analysis {
namespace {

std::vector<double> one_to(std::size_t count) {
  std::vector<double> values(count);
  std::iota(values.begin(), values.end(), 1);
  return values;
}

std::vector<device::RunResult> runs_that_took(const std::vector<std::int64_t>& times) {
  std::vector<device::RunResult> runs(times.size());
  for (std::size_t i = 0; i < times.size(); ++i) runs[i].measured_ns = times[i];
  return runs;
}

// The share of seeded series whose interval holds the true median, 0.
template <typename Next>
double coverage_of_median(std::size_t length, Next next) {
  constexpr int kTrials = 600;
  std::mt19937_64 random(7);
  int covered = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    std::vector<double> series(length);
    double last = 0;
    for (double& value : series) last = value = next(random, last);
    const MedianInterval interval = series_interval(series, kMedianErrorRate);
    covered += interval.low <= 0 && interval.high >= 0 ? 1 : 0;
  }
  return static_cast<double>(covered) / kTrials;
}

TEST(BenchStatistics, IntervalsHaveTheRanksOfTheBinomialTables) {
  const auto ranks = [](std::size_t count, double error_rate) {
    const MedianInterval interval = median_interval(one_to(count), error_rate);
    return std::pair<int, int>(interval.low, interval.high);
  };
  EXPECT_EQ(ranks(6, 0.05), std::pair(1, 6));
  EXPECT_EQ(ranks(9, 0.05), std::pair(2, 8));
  EXPECT_EQ(ranks(20, 0.05), std::pair(6, 15));
  EXPECT_EQ(ranks(100, 0.05), std::pair(40, 61));
  EXPECT_EQ(ranks(100, 0.01), std::pair(37, 64));
  EXPECT_EQ(ranks(10000, 0.05), std::pair(4902, 5099));
}

TEST(BenchStatistics, TooFewValuesGiveTheirRangeAndItsTrueConfidence) {
  const MedianInterval interval = median_interval({3, 1, 2}, 0.05);
  EXPECT_FALSE(interval.sufficient);
  EXPECT_EQ(interval.low, 1);
  EXPECT_EQ(interval.high, 3);
  EXPECT_EQ(interval.confidence, 0.75);
}

TEST(BenchStatistics, IntervalCoversUnderHeavyTailsTwoModesAndSlowSpells) {
  std::cauchy_distribution<double> cauchy;
  std::normal_distribution<double> normal;
  EXPECT_GE(coverage_of_median(40, [&](auto& random, double) { return cauchy(random); }), 0.94);
  EXPECT_GE(
      coverage_of_median(40, [&](auto& random, double) { return normal(random) + (random() % 2 ? 5 : -5); }),
      0.94);
  // An interval that took these for independent would cover in three of four trials.
  EXPECT_GE(coverage_of_median(300, [&](auto& random, double last) { return 0.65 * last + normal(random); }),
            0.9);
}

SideResult summary_of(const std::vector<device::RunResult>& processes) {
  std::vector<Run> runs;
  runs.reserve(processes.size());
  for (const device::RunResult& process : processes) runs.push_back(read_run(process, standard_metrics()));
  return summarize_runs({}, runs, standard_metrics(), 1, StopCause::fixed_runs);
}

TEST(BenchStatistics, SummaryAgreesWithNumpy) {
  const auto runs = runs_that_took({100, 104, 98, 101, 99, 250, 102, 97, 103, 100});
  const SideResult side = summary_of(runs);
  EXPECT_DOUBLE_EQ(side.summary.median_ns, 100.5);
  EXPECT_DOUBLE_EQ(side.summary.mean_ns, 115.4);
  EXPECT_NEAR(*side.summary.stddev_ns, 47.34319, 1e-4);
  EXPECT_NEAR(*side.summary.relative_standard_error, 0.129733, 1e-5);
  EXPECT_NEAR(side.summary.p90_ns, 118.6, 1e-9);
  EXPECT_NEAR(side.summary.p95_ns, 184.3, 1e-9);
  EXPECT_NEAR(side.summary.p99_ns, 236.86, 1e-9);
  EXPECT_NEAR(*side.summary.drift, 0.02, 1e-9);
  EXPECT_THAT(side.outliers, testing::ElementsAre(5));
}

TEST(BenchStatistics, OneRunHasNoSpreadAndIsNotStable) {
  const RunSummary summary = summary_of(runs_that_took({0})).summary;
  EXPECT_FALSE(summary.ci_low_ns || summary.stddev_ns || summary.relative_standard_error || summary.drift);
  EXPECT_FALSE(summary.stable);
  EXPECT_THAT(*summary.unstable_reason, testing::HasSubstr("at least 6 runs"));
}

TEST(BenchStatistics, ACounterThatOneRunLacksIsUnavailable) {
  auto runs = runs_that_took({5, 5});
  runs[0].cycles = runs[0].instructions = {.value = 10};
  runs[1].instructions = {.value = 30, .coverage = 0.5};
  const SideResult side = summary_of(runs);
  EXPECT_FALSE(side.typical("cycles"));
  EXPECT_EQ(side.typical("instructions"), 20);
  EXPECT_EQ(side.find("instructions")->coverage, 0.5);
}

TEST(BenchStatistics, StabilityNeedsThreeChecksInARow) {
  std::vector<double> series(6, 1000);
  EXPECT_THAT(*instability_of(series, 1), testing::HasSubstr("only 1 of 3"));
  series.push_back(1000);
  EXPECT_THAT(*instability_of(series, 1), testing::HasSubstr("only 2 of 3"));
  series.push_back(1000);
  EXPECT_FALSE(instability_of(series, 1));
}

TEST(BenchStatistics, DriftIsUnstableThoughTheIntervalIsNarrow) {
  std::vector<double> series = one_to(100);
  for (double& value : series) value = 1000 + 0.25 * value;
  ASSERT_LT(series_interval(series, kMedianErrorRate).relative_radius(), 0.01);
  EXPECT_THAT(*instability_of(series, 1), testing::HasSubstr("drift, by +1.2%"));
  EXPECT_FALSE(instability_of(series, 2));
}

}  // namespace
}  // namespace cppbench::analysis
