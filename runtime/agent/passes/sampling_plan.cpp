#include "agent/passes/sampling_plan.h"

#include <algorithm>
#include <cmath>

namespace cppbench::agent {
namespace {

/// A shorter period would slow the program down noticeably.
constexpr std::uint64_t kShortestGentlePeriod = 100'003;
constexpr std::uint64_t kShortestPeriod = 25'013;

double share_of(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

/// The timer sampler takes far fewer samples, but has none of these blind spots.
std::optional<std::string> reason_for_timer(const PerfPlan& plan, const SamplingTrial& trial) {
  const PerfFindings& findings = trial.findings;
  const double sampled = static_cast<double>(trial.samples * plan.period);
  // Each run and each thread rounds its time to whole periods.
  const double tasks = static_cast<double>(findings.threads_started + findings.processes_started);
  const double rounding = static_cast<double>(plan.period) * (tasks + 2 * std::sqrt(trial.runs));
  if (static_cast<double>(findings.kernel_time) > 0.03 * sampled + rounding)
    return "perf may not sample the kernel here, and the program spends time in it";
  if (findings.stacks_cut_short >= 3 && share_of(findings.stacks_cut_short, trial.samples) > 0.03)
    return "perf could not copy the program's stacks whole";
  PerfPlan gentle = plan;
  gentle.period = std::max(kShortestGentlePeriod, shortest_perf_period());
  if (findings.threads_started > findings.processes_started &&
      share_missed_in_short_tasks(gentle, trial) > 0.03)
    return "the program's threads are too short for perf";
  return std::nullopt;
}

std::uint64_t better_period(const PerfPlan& plan, const SamplingTrial& trial, SamplerWish wish) {
  const std::uint64_t offered = trial.samples + trial.lost_samples;
  if (share_of(trial.lost_samples, offered) > 0.02) {
    // An event such as a page fault comes in bursts, which must fit into the ring.
    constexpr std::uint64_t kCountedSamples = 2000;
    return plan.period * (plan.event->is_time() ? 2 : std::max<std::uint64_t>(4, offered / kCountedSamples)) |
           1;
  }
  const double missed = plan.event->is_time() ? share_missed_in_short_tasks(plan, trial) : 0;
  if (missed <= 0.01 || plan.period != std::max(kUsualPeriod, shortest_perf_period())) return plan.period;
  const std::uint64_t shortest =
      std::max(wish == SamplerWish::perf ? kShortestPeriod : kShortestGentlePeriod, shortest_perf_period());
  return std::max(static_cast<std::uint64_t>(static_cast<double>(plan.period) * 0.01 / missed), shortest);
}

}  // namespace

SamplerWish sampler_wish(const format::Message& request) {
  if (request.text("sampler") == "perf") return SamplerWish::perf;
  return request.text("sampler") == "timer" ? SamplerWish::timer : SamplerWish::either;
}

PerfPlan first_perf_plan(const PerfEvent& event) {
  PerfPlan plan;
  plan.event = event;
  plan.period = event.is_hardware() ? 0 : 1;
  if (event.is_time()) plan.period = std::max(kUsualPeriod, shortest_perf_period());
  plan.wait_stacks = true;
  return plan;
}

double share_missed_in_short_tasks(const PerfPlan& plan, const SamplingTrial& trial) {
  const std::uint64_t tasks = trial.findings.threads_started + trial.findings.processes_started;
  return share_of(tasks * plan.period / 2, trial.cpu_time);
}

std::optional<SamplingPlan> better_plan(const PerfPlan& plan, const SamplingTrial& trial, SamplerWish wish) {
  if (wish == SamplerWish::either && plan.event->is_time()) {
    if (auto reason = reason_for_timer(plan, trial)) return SamplingPlan{std::nullopt, std::move(*reason)};
  }
  PerfPlan better = plan;
  better.period = better_period(plan, trial, wish);
  better.wait_stacks = plan.wait_stacks && !trial.gave_up_waits;
  if (better.period == plan.period && better.wait_stacks == plan.wait_stacks) return std::nullopt;
  return SamplingPlan{std::move(better), {}};
}

}  // namespace cppbench::agent
