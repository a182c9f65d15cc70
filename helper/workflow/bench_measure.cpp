#include "workflow/bench_measure.h"

#include <algorithm>
#include <chrono>

#include "support/console.h"
#include "support/secrets.h"
#include "support/text.h"
#include "support/timestamps.h"
#include "support/warnings/timing.h"
#include "workflow/bench_rounds.h"

namespace cppbench::workflow {
namespace {

// The stack begins below the environment. These sizes move it across a page and across a cache line.
constexpr std::size_t kEnvironmentLayouts = 16;
constexpr std::size_t kEnvironmentStep = 256 + 16;

constexpr double kSuspiciouslyShortNs = 1000;
constexpr double kLeastShareOnACore = 0.8;

// The path is copied to the new process's stack, and many programs copy it to their heap.
void lengthen_executable_path(device::Launch& launch, std::size_t length) {
  std::string path = launch.executable.string();
  if (const std::size_t slash = path.rfind('/'); slash != std::string::npos && path.size() < length)
    launch.executable = path.insert(slash, length - path.size(), '/');
}

// What cannot be made equal for the two sides is drawn anew for each pair, and so becomes noise.
std::vector<RoundLayout> unbiased_layouts(device::Agent& agent, device::Launch candidate,
                                          device::Launch baseline) {
  lengthen_executable_path(candidate, baseline.executable.native().size());
  lengthen_executable_path(baseline, candidate.executable.native().size());
  const auto environment_size = [](const device::Launch& launch) {
    return join(launch.invocation.environment, " ").size();
  };
  const std::size_t larger = std::max(environment_size(candidate), environment_size(baseline));
  std::vector<RoundLayout> layouts;
  for (std::size_t i = 0; i < kEnvironmentLayouts; ++i) {
    const auto define = [&](device::Launch launch) {
      launch.fresh_copies = true;
      const std::string padding(larger - environment_size(launch) + i * kEnvironmentStep, '.');
      launch.invocation.environment.push_back("CPPBENCH_PADDING=" + padding);
      return agent.define(launch);
    };
    layouts.push_back({define(candidate), define(baseline)});
  }
  return layouts;
}

RoundExecutor executor_on(device::Agent& agent, const std::string& name) {
  return {
      .run = [&agent](std::span<const device::ProgramId> order) { return agent.time(order); },
      .seconds =
          [] {
            return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
          },
      .progress = [name](const std::string& text) { console::progress(name + ": " + text); }};
}

std::size_t comparisons_in(const project::Project& project) {
  if (!project.declares_benchmarks()) return 1;  // its other executables are no gates
  const std::vector<project::Benchmark> all = project.benchmarks();
  return std::count_if(all.begin(), all.end(), [](const project::Benchmark& benchmark) {
    return benchmark.gate.compare_target || benchmark.gate.baseline_revision;
  });
}

// Such a program never blocks: its one voluntary switch is its exit.
bool waited_for_a_core(const analysis::SideResult& runs) {
  const auto typical = [&](const char* metric) { return runs.typical(metric).value_or(0); };
  return typical("voluntary_switches") <= 1 && typical("involuntary_switches") >= 1 &&
         typical(analysis::kUserTime) + typical(analysis::kSystemTime) <
             kLeastShareOnACore * typical(analysis::kProcessTime);
}

Warnings warnings_about(const Rounds& rounds, const analysis::BenchResult& result) {
  Warnings warnings;
  if (result.candidate.summary.median_ns < kSuspiciouslyShortNs) {
    warnings.push_back(warnings::kTooShort());
  }
  if (waited_for_a_core(result.candidate)) {
    warnings.push_back(warnings::kWaitedForCore());
  }
  const auto differs = [&](const analysis::Run& run) { return run.narrowed != result.narrowed; };
  if (std::any_of(rounds.candidate.begin(), rounds.candidate.end(), differs))
    warnings.push_back(warnings::kRegionInSomeRuns());
  if (!analysis::same_region(rounds.candidate, rounds.baseline)) {
    warnings.push_back(warnings::kRegionOnOneSide());
  }
  return warnings;
}

void describe_circumstances(Workbench& workbench, const project::Variant& variant,
                            analysis::BenchResult& result) {
  result.name = workbench.benchmark().name;
  result.time = timestamp_now();
  result.cppbench_version = CPPBENCH_VERSION;
  result.invocation = {.arguments = without_secrets(variant.invocation.arguments),
                       .expected_exit = variant.invocation.expected_exit};
  result.candidate.build = variant.facts;
  result.machine = workbench.device().describe();
  result.stages = workbench.stages().finish();
}

}  // namespace

analysis::BenchResult measure_program(Workbench& workbench,
                                      const std::optional<project::Baseline>& baseline) {
  const project::Benchmark& benchmark = workbench.benchmark();
  const analysis::Metrics metrics = analysis::metrics_of(benchmark);
  const analysis::Metrics gated = analysis::gated_metrics(benchmark, metrics);
  const bool paired = baseline && baseline->exists;
  const auto prepare = [&](project::Side side) {
    auto prepared = workbench.prepare(side, project::VariantKind::timed);
    prepared.second.captures_output = !benchmark.metrics.empty();
    return prepared;
  };
  const auto [variant, launch] = prepare(project::Side::candidate);
  const auto other = paired ? std::optional(prepare(project::Side::baseline)) : std::nullopt;
  std::optional<double> error_rate;
  if (paired)
    error_rate = analysis::comparison_error_rate(comparisons_in(workbench.project()) *
                                                 workbench.combinations().size() * gated.size());

  workbench.stages().begin("warm-up");
  device::Agent& agent = workbench.agent();
  const std::string& combination = workbench.combination().name;
  RoundRunner runner(
      executor_on(agent, combination.empty() ? benchmark.name : benchmark.name + ' ' + combination),
      paired ? unbiased_layouts(agent, launch, other->second)
             : std::vector<RoundLayout>{{agent.define(launch), std::nullopt}},
      metrics, std::random_device{}());
  const Rounds warmups = runner.warm_up(benchmark.runs.warmups);
  workbench.stages().begin("measure");
  analysis::StoppingRule rule(benchmark.runs, benchmark.gate, gated, error_rate);
  const auto [rounds, stopped_by] = runner.measure(rule);
  console::end_progress();

  analysis::BenchResult result = rule.conclude(warmups, rounds, metrics, stopped_by);
  describe_circumstances(workbench, variant, result);
  if (paired) {
    result.comparison->label = baseline->label;
    result.comparison->baseline.build = other->first.facts;
  }
  if (baseline && !paired) result.gate.missing_baseline = baseline->label;
  result.warnings = warnings_about(rounds, result);
  return result;
}

}  // namespace cppbench::workflow
