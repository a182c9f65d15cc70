#include <gmock/gmock.h>

#include "workflow/simulated_machine.h"

namespace cppbench::workflow {
namespace {

using analysis::GateStatus;
using analysis::StopCause;
using analysis::Verdict;
using testing::ElementsAre;
using testing::HasSubstr;

SimulatedMachine steady_machine(double candidate_ns, std::optional<double> baseline_ns = {}) {
  SimulatedMachine machine;
  machine.time_of = [=](device::ProgramId program, std::size_t) {
    return program == SimulatedMachine::kBaseline ? *baseline_ns : candidate_ns;
  };
  if (baseline_ns) machine.comparisons = 1;
  return machine;
}

SimulatedMachine scattered_machine(double nanoseconds) {
  SimulatedMachine machine;
  machine.time_of = [=](device::ProgramId, std::size_t run) {
    return nanoseconds * (0.5 + static_cast<double>(run * 7 % 11) / 10);
  };
  return machine;
}

TEST(Schedule, FixedRunsFollowTheWarmUpsAndIgnoreTheTimeLimit) {
  SimulatedMachine machine;
  machine.time_of = [](device::ProgramId, std::size_t run) { return 1e10 + static_cast<double>(run); };
  machine.plan.fixed_runs = 3;
  const analysis::SideResult side = machine.measure().candidate;
  EXPECT_THAT(side.warmups_ns, ElementsAre(10'000'000'000, 10'000'000'001));
  EXPECT_THAT(side.samples_ns(), ElementsAre(10'000'000'002, 10'000'000'003, 10'000'000'004));
}

TEST(Schedule, ASteadyProgramStopsAtMinRuns) {
  const analysis::BenchResult result = steady_machine(1e6).measure();
  EXPECT_EQ(result.stopped_by, StopCause::precision);
  EXPECT_EQ(result.candidate.summary.runs, 20U);
  EXPECT_TRUE(result.candidate.summary.stable);
}

TEST(Schedule, AScatteredProgramRunsToTheRunLimitAndSaysSo) {
  SimulatedMachine machine = scattered_machine(1e6);
  machine.plan.max_runs = 50;
  const analysis::RunSummary summary = machine.measure().candidate.summary;
  EXPECT_EQ(summary.runs, 50U);
  EXPECT_FALSE(summary.stable);
  EXPECT_THAT(*summary.unstable_reason, testing::AllOf(HasSubstr("MAX_RUNS"), HasSubstr("PRECISION is 1%")));
}

TEST(Schedule, TheTimeLimitIsKeptAndForetold) {
  SimulatedMachine machine = scattered_machine(1e8);
  machine.plan.warmups = 0;
  EXPECT_THAT(*machine.measure().candidate.summary.unstable_reason, HasSubstr("MAX_TIME"));
  EXPECT_NEAR(machine.now, 10.1, 0.15);
  EXPECT_THAT(machine.progress.back(), HasSubstr("about 1 s left"));
}

TEST(Schedule, TheTimeLimitLeavesEnoughRunsForAnIntervalAndAVerdict) {
  const analysis::RunSummary alone = steady_machine(60e9).measure().candidate.summary;
  EXPECT_EQ(alone.runs, 6U);
  EXPECT_EQ(alone.ci_confidence, 0.95);

  const analysis::BenchResult paired = steady_machine(60e9, 30e9).measure();
  EXPECT_EQ(paired.candidate.summary.runs, 8U);
  EXPECT_EQ(paired.gate.status, GateStatus::failed);

  SimulatedMachine one_of_many = steady_machine(60e9, 30e9);
  one_of_many.comparisons = 1000;
  EXPECT_EQ(one_of_many.measure().gate.status, GateStatus::failed);
  EXPECT_EQ(one_of_many.rounds.candidate.size(), 15U);
}

TEST(Schedule, MessagesToTheAgentDoNotGrowWithTheRuns) {
  SimulatedMachine machine = steady_machine(1e4);
  machine.plan.fixed_runs = 20000;
  EXPECT_EQ(machine.measure().candidate.summary.runs, 20000U);
  EXPECT_LE(machine.batches, 4U);
}

TEST(Schedule, AFailedRunIsNoSampleAndNamesItsSide) {
  SimulatedMachine machine = steady_machine(1e6, -1);
  machine.plan.warmups = 0;
  EXPECT_THAT([&] { machine.measure(); },
              testing::ThrowsMessage<std::runtime_error>("run 1 of the baseline failed: it crashed"));
}

TEST(Schedule, EachPairHoldsBothSidesInTheOrderThatIsRecorded) {
  SimulatedMachine machine = steady_machine(1, 1);
  machine.time_of = [](device::ProgramId, std::size_t run) { return static_cast<double>(run); };
  machine.plan.fixed_runs = 400;
  machine.measure();
  const analysis::Rounds& rounds = machine.rounds;
  for (std::size_t i = 0; i < rounds.candidate.size(); ++i)
    ASSERT_EQ(rounds.candidate[i].readings.at(analysis::kTime).value -
                  rounds.baseline[i].readings.at(analysis::kTime).value,
              rounds.baseline_first[i] ? 1 : -1);
  EXPECT_NEAR(std::count(rounds.baseline_first.begin(), rounds.baseline_first.end(), true), 200, 40);
}

TEST(BenchGate, VerdictsAndTheLimit) {
  const auto outcome = [](double candidate_ns) {
    const analysis::BenchResult result = steady_machine(candidate_ns, 1e7).measure();
    EXPECT_EQ(result.stopped_by, StopCause::verdict);
    return std::pair(result.comparison->time().verdict, result.gate.status);
  };
  EXPECT_EQ(outcome(0.9e7), std::pair(Verdict::faster, GateStatus::passed));
  EXPECT_EQ(outcome(1.005e7), std::pair(Verdict::same, GateStatus::passed));
  EXPECT_EQ(outcome(1.03e7), std::pair(Verdict::slower, GateStatus::passed));
  EXPECT_EQ(outcome(1.06e7), std::pair(Verdict::slower, GateStatus::failed));
}

TEST(BenchGate, TooFewPairsPassButNotSilently) {
  for (const int pairs : {1, 7}) {
    SimulatedMachine machine = steady_machine(2e7, 1e7);
    machine.plan.fixed_runs = pairs;
    const analysis::BenchResult result = machine.measure();
    EXPECT_EQ(result.comparison->time().verdict, Verdict::inconclusive);
    EXPECT_EQ(result.gate.status, GateStatus::passed);
    EXPECT_THAT(texts_of(result.gate.findings),
                ElementsAre(HasSubstr("needs 8 pairs"), HasSubstr("Raise RUNS")));
  }
}

TEST(BenchGate, OneTickOfTheClockIsNoVerdict) {
  const analysis::BenchResult result = steady_machine(40, 30).measure();
  EXPECT_EQ(result.comparison->time().verdict, Verdict::inconclusive);
  EXPECT_THAT(texts_of(result.gate.findings), testing::Contains(HasSubstr("could not be ruled out")));
}

TEST(BenchGate, TheBudgetNeedsNoBaseline) {
  SimulatedMachine machine = steady_machine(3e6);
  EXPECT_EQ(machine.measure().gate.status, GateStatus::none);
  machine.gate.max_median_ns = 3e6;
  EXPECT_EQ(machine.measure().gate.status, GateStatus::passed);
  machine.gate.max_median_ns = 2e6;
  EXPECT_THAT(texts_of(machine.measure().gate.findings),
              ElementsAre("The median is 3.00 ms, and MAX_MEDIAN is 2.00 ms."));
}

}  // namespace
}  // namespace cppbench::workflow
