// The gate on all its metrics, with the stopping rule, for programs whose runs the test makes up.

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "analysis/bench/stopping_rule.h"

namespace cppbench::analysis {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

struct MadeProgram {
  double main_ms = 20;
  double outside_ms = 0.5;
  double threads = 1;
  double megabytes = 8;
  double share_of_slow_runs = 0;
};

struct GateTrial {
  MadeProgram candidate;
  MadeProgram baseline;
  double noise = 0.02;
  double share_of_stalls = 0;  // of the machine, on either side
  project::Benchmark benchmark;
  double seconds = 0;

  device::RunResult run(const MadeProgram& program, std::mt19937_64& random) {
    std::uniform_real_distribution<double> chance;
    const double speed = std::exp(noise * std::normal_distribution<double>()(random));
    const double work_ns =
        1e6 * program.main_ms * speed * (chance(random) < program.share_of_slow_runs ? 5 : 1);
    device::RunResult result;
    result.measured_ns = std::llround(work_ns * (chance(random) < share_of_stalls ? 3 : 1));
    result.main_ns = result.measured_ns;
    result.process_ns = result.measured_ns + std::llround(1e6 * program.outside_ms * speed);
    result.user_ns = std::llround(work_ns * program.threads);
    result.max_rss_bytes = std::llround(program.megabytes * (1 << 20));
    seconds += static_cast<double>(result.process_ns) / 1e9;
    return result;
  }

  GateResult judge(std::uint64_t seed = 1) {
    std::mt19937_64 random(seed);
    const Metrics& metrics = standard_metrics();
    StoppingRule rule(benchmark.runs, benchmark.gate, gated_metrics(benchmark, metrics),
                      comparison_error_rate(1));
    Rounds rounds;
    for (seconds = 0;;) {
      rounds.candidate.push_back(read_run(run(candidate, random), metrics));
      rounds.baseline.push_back(read_run(run(baseline, random), metrics));
      if (const auto cause = rule.check(rounds.candidate, rounds.baseline, seconds))
        return rule.conclude({}, rounds, metrics, *cause).gate;
    }
  }
};

std::vector<std::string> failures_of(MadeProgram candidate, MadeProgram baseline = {}) {
  return GateTrial{candidate, baseline}.judge().failed_metrics;
}

TEST(Rulings, EachKindOfRegressionFailsUnderItsOwnName) {
  EXPECT_THAT(failures_of({.main_ms = 24}), ElementsAre(kTime));
  EXPECT_THAT(failures_of({.outside_ms = 5}), ElementsAre(kStartup));
  EXPECT_THAT(failures_of({.threads = 2}), ElementsAre(kCpuTime));
  EXPECT_THAT(failures_of({.megabytes = 11}), ElementsAre(kPeakMemory));
  EXPECT_THAT(failures_of({.share_of_slow_runs = 0.3}), ElementsAre(kTail));
}

TEST(Rulings, SmallAmountsAndCpuTimeThatPaysFailNothing) {
  EXPECT_THAT(failures_of({.main_ms = 0.15}, {.main_ms = 0.05}), IsEmpty());
  EXPECT_THAT(failures_of({.outside_ms = 1}), IsEmpty());
  EXPECT_THAT(failures_of({.megabytes = 1.5}, {.megabytes = 1}), IsEmpty());
  EXPECT_THAT(failures_of({.main_ms = 14, .threads = 2}), IsEmpty());
}

TEST(Rulings, GateChoosesTheMetrics) {
  GateTrial trial{{.outside_ms = 5, .threads = 2, .megabytes = 80}};
  trial.benchmark.gate.metrics = {kTime};
  EXPECT_EQ(trial.judge().status, GateStatus::passed);
  trial.benchmark.gate.metrics = {kPeakMemory};
  EXPECT_THAT(trial.judge().failed_metrics, ElementsAre(kPeakMemory));
}

TEST(Rulings, ALongerTailIsFoundAndAMachinesStallsAreNotMistakenForOne) {
  int found = 0;
  int false_failures = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    found += GateTrial{{.share_of_slow_runs = 0.3}}.judge(seed).status == GateStatus::failed ? 1 : 0;
    false_failures += GateTrial{.share_of_stalls = 0.1}.judge(seed).status == GateStatus::failed ? 1 : 0;
  }
  EXPECT_GE(found, 97);
  EXPECT_LE(false_failures, 1);
}

TEST(Rulings, AHintOfARareTailIsFollowedPastTheTimeLimit) {
  int found = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed)
    found += static_cast<int>(
        GateTrial{{.main_ms = 100, .share_of_slow_runs = 0.15}, {.main_ms = 100}}.judge(seed).status ==
        GateStatus::failed);
  EXPECT_GE(found, 16);
}

TEST(Rulings, AnUndecidedGateGoesOnForThreeTimesAsLongAndSaysSo) {
  GateTrial trial{{.main_ms = 210}, {.main_ms = 200}, 0.1};
  GateResult gate = trial.judge();
  EXPECT_NEAR(trial.seconds, 30, 1);
  EXPECT_EQ(gate.status, GateStatus::passed);
  EXPECT_THAT(gate.undecided_cause, testing::Optional(testing::HasSubstr("MAX_TIME")));

  trial.benchmark.runs.overtime_s = 0;
  trial.benchmark.gate.undecided = project::Undecided::fail;
  gate = trial.judge();
  EXPECT_NEAR(trial.seconds, 10, 1);
  EXPECT_EQ(gate.status, GateStatus::failed);
  EXPECT_THAT(gate.failed_metrics, IsEmpty());
}

}  // namespace
}  // namespace cppbench::analysis
