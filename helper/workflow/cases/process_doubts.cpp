#include "workflow/cases/process_doubts.h"

#include <algorithm>

#include "analysis/bench/statistics.h"
#include "support/warnings/timing.h"

namespace cppbench::workflow {
namespace {

constexpr double kSuspiciouslyShortNs = 1000;
constexpr double kLeastShareOnACore = 0.8;

// A shorter program would not be stopped often enough to run at half speed.
constexpr double kShortestThrottledNs = 10e6;

// Such a program never blocks: its one voluntary switch is its exit.
bool waited_for_a_core(const analysis::SideResult& runs) {
  const auto typical = [&](const char* metric) { return runs.typical(metric).value_or(0); };
  return typical("voluntary_switches") <= 1 && typical("involuntary_switches") >= 1 &&
         typical(analysis::kUserTime) + typical(analysis::kSystemTime) <
             kLeastShareOnACore * typical(analysis::kProcessTime);
}

/// Real work seldom takes so nearly the same time twice.
bool is_steady_as_a_clock(std::vector<double> times) {
  if (times.size() < 3) return false;
  std::sort(times.begin(), times.end());
  return analysis::quantile_of_sorted(times, 0.5) < 1.01 * times.front();
}

}  // namespace

Warnings doubts_about_runs(const analysis::Rounds& rounds, const analysis::BenchResult& result) {
  Warnings warnings;
  if (result.candidate.summary.median_ns < kSuspiciouslyShortNs) warnings.push_back(warnings::kTooShort());
  if (waited_for_a_core(result.candidate)) warnings.push_back(warnings::kWaitedForCore());
  const auto differs = [&](const analysis::Run& run) { return run.narrowed != result.narrowed; };
  if (std::any_of(rounds.candidate.begin(), rounds.candidate.end(), differs))
    warnings.push_back(warnings::kRegionInSomeRuns());
  if (!analysis::same_region(rounds.candidate, rounds.baseline))
    warnings.push_back(warnings::kRegionOnOneSide());
  return warnings;
}

bool lasts_as_long_anyway(device::Agent& agent, device::Launch launch, const analysis::SideResult& runs,
                          bool reads_clock) {
  const double time_ns = runs.summary.median_ns;
  const double cpu_ns = runs.typical(analysis::kCpuTime).value_or(0);
  const bool is_busy = cpu_ns >= time_ns / 4;
  if (time_ns < kShortestThrottledNs || !is_busy || !(reads_clock || is_steady_as_a_clock(runs.samples_ns())))
    return false;

  launch.is_throttled = true;
  launch.invocation.timeout_s *= 2;
  const device::ProgramId program = agent.define(launch);
  const device::RunResult slowed = agent.time({&program, 1}).at(0);
  // Fixed work would have taken twice as long, and no less CPU time.
  return !slowed.failure && static_cast<double>(slowed.measured_ns) < 1.3 * time_ns &&
         static_cast<double>(slowed.user_ns + slowed.system_ns) < 0.9 * cpu_ns;
}

}  // namespace cppbench::workflow
