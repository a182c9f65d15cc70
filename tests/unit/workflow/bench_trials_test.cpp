// The whole comparison, with its stopping rule, over many seeded trials on machines that misbehave.

#include <gtest/gtest.h>

#include "workflow/simulated_machine.h"

namespace cppbench::workflow {
namespace {

enum class Noise : std::uint8_t { drift, heavy_tails, two_modes, bursts, order_effect };

// The factor by which the machine slows a run.
class NoiseSource {
 public:
  NoiseSource(Noise noise, std::uint64_t seed) : noise_(noise), random_(seed) {}

  double factor(std::size_t run) {
    const double jitter = std::exp(0.02 * normal_(random_));
    switch (noise_) {
      case Noise::drift:
        return jitter * (1 + 0.002 * static_cast<double>(run));
      case Noise::heavy_tails:
        return jitter * (1 + std::min(0.02 * std::abs(cauchy_(random_)), 5.0));
      case Noise::two_modes:
        return jitter * (random_() % 3 == 0 ? 1.4 : 1);
      case Noise::bursts:
        if (random_() % 10 == 0) busy_ = !busy_;
        return busy_ ? 1.5 * std::pow(jitter, 8) : jitter;
      case Noise::order_effect:
        return jitter * (run % 2 == 0 ? 1.04 : 1);
    }
    return 1;
  }

 private:
  Noise noise_;
  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
  std::cauchy_distribution<double> cauchy_;
  bool busy_ = false;
};

struct TrialCounts {
  int different = 0;
  int slower = 0;
  int covered = 0;
  int gate_failed = 0;
};

// The program takes 10 ms, so a second holds about 40 pairs.
TrialCounts count_trials(Noise noise, double true_ratio, double seconds, int trials,
                         std::size_t comparisons = 1, double overtime_s = 0) {
  TrialCounts counts;
  for (int trial = 0; trial < trials; ++trial) {
    NoiseSource source(noise, trial);
    SimulatedMachine machine;
    machine.time_of = [&](device::ProgramId program, std::size_t run) {
      return 1e7 * source.factor(run) * (program == SimulatedMachine::kCandidate ? true_ratio : 1);
    };
    machine.plan.max_time_s = seconds;
    machine.plan.overtime_s = overtime_s;
    machine.comparisons = comparisons;
    machine.seed = 1'000'000 + trial;
    const analysis::BenchResult result = machine.measure();
    const analysis::PairedRatio& time = result.comparison->time();
    counts.slower += time.verdict == analysis::Verdict::slower ? 1 : 0;
    counts.different +=
        time.verdict == analysis::Verdict::slower || time.verdict == analysis::Verdict::faster ? 1 : 0;
    counts.covered += *time.ci_low <= true_ratio && true_ratio <= *time.ci_high ? 1 : 0;
    counts.gate_failed += result.gate.status == analysis::GateStatus::failed ? 1 : 0;
  }
  return counts;
}

class BenchTrials : public testing::TestWithParam<Noise> {};

// The time is short, so that most trials take every look and end with a wide interval: the worst case.
TEST_P(BenchTrials, EqualProgramsRarelyDiffer) {
  const TrialCounts counts = count_trials(GetParam(), 1, 3, 500, 1, 6);
  EXPECT_LE(counts.different, 5);
  EXPECT_GE(counts.covered, 490);
  EXPECT_EQ(counts.gate_failed, 0);
}

TEST_P(BenchTrials, FivePercentIsFoundInTenSeconds) {
  const TrialCounts counts = count_trials(GetParam(), 1.05, 10, 100);
  EXPECT_GE(counts.slower, 95);
  EXPECT_GE(counts.covered, 96);
}

TEST_P(BenchTrials, TwoPercentIsFoundInThirtySeconds) {
  const TrialCounts counts = count_trials(GetParam(), 1.02, 30, 50);
  EXPECT_GE(counts.slower, 40);
  EXPECT_GE(counts.covered, 47);
}

INSTANTIATE_TEST_SUITE_P(Machines, BenchTrials,
                         testing::Values(Noise::drift, Noise::heavy_tails, Noise::two_modes, Noise::bursts,
                                         Noise::order_effect));

// Twenty runs of 200 benchmarks, each of them slower by exactly what is allowed. One run in twenty may fail.
TEST(BenchFamily, FalseFailuresStayBoundedAmongManyBenchmarks) {
  EXPECT_LE(count_trials(Noise::heavy_tails, 1.05, 0.4, 20 * 200, 200, 0.4).gate_failed, 2);
}

}  // namespace
}  // namespace cppbench::workflow
