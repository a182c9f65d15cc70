#include "workflow/cases/process_doubts.h"

#include <algorithm>

#include "analysis/bench/statistics.h"
#include "support/text.h"
#include "support/user_paths.h"
#include "support/warnings/timing.h"

namespace cppbench::workflow {
namespace {

constexpr double kSuspiciouslyShortNs = 1000;
constexpr double kLeastShareOnACore = 0.8;

// A shorter program would not be stopped often enough to run at half speed.
constexpr double kShortestThrottledNs = 10e6;

// A busy machine can hold up any one run of a short program for a time slice or two.
constexpr FirstRunExcess kFirstRunBeyondNoise{5, 20e6};

// Workers that are told to end take a moment to do so.
constexpr double kLeastWorkAfterExitNs = 2e6;
constexpr double kLeastShareAfterExit = 0.05;
constexpr double kSurelyWorkAfterExitNs = 40e6;  // the agent waits little longer for them

const analysis::SideResult& side_of(const analysis::BenchResult& result, project::Side side) {
  return side == project::Side::candidate ? result.candidate : result.comparison->baseline;
}

const std::vector<analysis::Run>& runs_of(const analysis::Rounds& rounds, project::Side side) {
  return side == project::Side::candidate ? rounds.candidate : rounds.baseline;
}

std::optional<Warning> first_run_warning(const Case& measured, const std::vector<fs::path>& caches) {
  const auto side =
      slow_first_run(measured, caches.empty() ? kFirstRunBeyondNoise : kFirstRunThatMayFillACache);
  if (!side) return std::nullopt;
  const std::string run = *side == project::Side::baseline ? "baseline's first run" : "first run";
  const std::string first = format_duration(measured.sides[*side]->first_process_ns);
  const std::string later =
      format_duration(*side_of(*measured.outcome.result, *side).typical(analysis::kProcessTime));
  return caches.empty()
             ? warnings::kSlowFirstRun(run, first, later)
             : warnings::kFirstRunFillsCache(run, first, later, with_users_paths(caches.front().native()));
}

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

std::optional<project::Side> slow_first_run(const Case& measured, FirstRunExcess excess) {
  for (const project::Side side : kSides) {
    if (!measured.outcome.result || !measured.sides[side]) continue;
    const double median_ns =
        side_of(*measured.outcome.result, side).typical(analysis::kProcessTime).value_or(0);
    if (measured.sides[side]->first_process_ns >
        std::max(excess.factor * median_ns, median_ns + excess.least_ns))
      return side;
  }
  return std::nullopt;
}

std::optional<std::string> work_after_exit(const Case& measured) {
  for (const project::Side side : kSides) {
    std::vector<double> outlived;
    for (const analysis::Run& run : runs_of(measured.rounds, side))
      outlived.push_back(static_cast<double>(run.leftovers.outlived_ns));
    if (!measured.outcome.result || outlived.empty()) continue;
    const double process_ns =
        side_of(*measured.outcome.result, side).typical(analysis::kProcessTime).value_or(0);
    if (analysis::median_of(outlived) <
        std::clamp(kLeastShareAfterExit * process_ns, kLeastWorkAfterExitNs, kSurelyWorkAfterExitNs))
      continue;
    return fmt::format(
        "a child process of the {} was still running when main() had returned, so a time would leave out its "
        "work. Wait for the child, or keep the program from becoming a daemon.",
        side == project::Side::baseline ? "baseline" : "program");
  }
  return std::nullopt;
}

Warnings doubts_about_runs(const Case& measured, const std::vector<fs::path>& caches) {
  const analysis::Rounds& rounds = measured.rounds;
  const analysis::BenchResult& result = *measured.outcome.result;
  Warnings warnings;
  if (const auto warning = first_run_warning(measured, caches)) warnings.push_back(*warning);
  const auto left_others = [](const analysis::Run& run) { return run.leftovers.has_others; };
  if (2 * std::ranges::count_if(rounds.candidate, left_others) > std::ssize(rounds.candidate))
    warnings.push_back(warnings::kChildKilled());
  if (const std::optional<device::Load>& load = rounds.candidate.front().load) {
    if (load->has_marks) warnings.push_back(warnings::kMarksInServer());
    if (result.candidate.typical(analysis::kCpuTime) == 0) warnings.push_back(warnings::kServerIdle());
  }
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
  // A server's clock is its client's.
  const bool is_server = !launch.invocation.load.empty();
  const double time_ns =
      is_server ? runs.typical(analysis::kProcessTime).value_or(0) : runs.summary.median_ns;
  const double cpu_ns = runs.typical(analysis::kCpuTime).value_or(0);
  const bool is_busy = cpu_ns >= time_ns / 4;
  if (time_ns < kShortestThrottledNs || !is_busy ||
      !(is_server || reads_clock || is_steady_as_a_clock(runs.samples_ns())))
    return false;

  launch.is_throttled = true;
  launch.invocation.timeout_s *= 2;
  const device::ProgramId program = agent.define(launch);
  const device::RunResult slowed = agent.time({&program, 1}).at(0);
  // Fixed work would have taken twice as long, and no less CPU time.
  return !slowed.failure &&
         static_cast<double>(is_server ? slowed.process_ns : slowed.measured_ns) < 1.3 * time_ns &&
         static_cast<double>(slowed.user_ns + slowed.system_ns) < 0.9 * cpu_ns;
}

}  // namespace cppbench::workflow
