#include "agent/passes/sampling_plan.h"

#include <algorithm>
#include <cmath>

namespace cppbench::agent {
namespace {

/// A shorter period would slow the program down noticeably.
constexpr std::uint64_t kPeriodForShortTasks = 100'003;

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
  const std::uint64_t shortest = std::max(kPeriodForShortTasks, shortest_perf_period());
  if (share_of(findings.threads_started * shortest / 2, trial.cpu_time) > 0.03)
    return "the program has many short threads, whose first moments perf does not sample";
  return std::nullopt;
}

std::uint64_t period_without_losses(const PerfPlan& plan, const SamplingTrial& trial) {
  // An event such as a page fault comes in bursts, which must fit into the ring.
  constexpr std::uint64_t kCountedSamples = 2000;
  const std::uint64_t offered = trial.samples + trial.lost_samples;
  return plan.period * (plan.event->is_time() ? 2 : std::max<std::uint64_t>(4, offered / kCountedSamples)) |
         1;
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

format::Message plan_message(const SamplingPlan& plan) {
  format::Message message("plan");
  if (plan.perf) {
    message.add("period", static_cast<std::int64_t>(plan.perf->period))
        .add("wait_stacks", plan.perf->wait_stacks ? 1 : 0);
  }
  return message.add("why_timer", plan.why_timer)
      .add("staggers_threads", plan.staggers_threads ? 1 : 0)
      .add("through_ptrace", plan.through_ptrace ? 1 : 0);
}

SamplingPlan plan_from_message(const format::Message& message, const PerfEvent& event) {
  SamplingPlan plan{std::nullopt, message.text("why_timer"), message.number("staggers_threads") != 0,
                    message.number("through_ptrace") != 0};
  if (message.has("period")) {
    plan.perf = first_perf_plan(event);
    plan.perf->period = static_cast<std::uint64_t>(message.number("period"));
    plan.perf->wait_stacks = message.number("wait_stacks") != 0;
  }
  return plan;
}

double share_missed_in_short_tasks(const SamplingPlan& plan, const SamplingTrial& trial) {
  return share_of((trial.findings.threads_started + trial.findings.processes_started) * plan.perf->period / 2,
                  trial.cpu_time);
}

std::optional<SamplingPlan> better_plan(const SamplingPlan& plan, const SamplingTrial& trial,
                                        SamplerWish wish) {
  const PerfPlan& perf = *plan.perf;
  if (wish == SamplerWish::either && perf.event->is_time()) {
    if (auto reason = reason_for_timer(perf, trial)) return SamplingPlan{std::nullopt, std::move(*reason)};
  }
  SamplingPlan better = plan;
  const double missed = perf.event->is_time() ? share_missed_in_short_tasks(plan, trial) : 0;
  if (perf.period != 0 && share_of(trial.lost_samples, trial.samples + trial.lost_samples) > 0.02) {
    better.perf->period = period_without_losses(perf, trial);
  } else if (missed > 0.03 && perf.period == kUsualPeriod) {
    better.perf->period = std::max(kPeriodForShortTasks, shortest_perf_period());
  }
  better.staggers_threads = plan.staggers_threads || (missed > 0.01 && trial.findings.threads_started > 0);
  better.perf->wait_stacks = perf.wait_stacks && !trial.gave_up_waits;
  const bool is_same = better.perf->period == perf.period && better.perf->wait_stacks == perf.wait_stacks &&
                       better.staggers_threads == plan.staggers_threads;
  return is_same ? std::nullopt : std::optional(std::move(better));
}

}  // namespace cppbench::agent
