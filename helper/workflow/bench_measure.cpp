#include "workflow/bench_measure.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <chrono>
#include <ctime>

#include "analysis/bench/gate.h"
#include "support/console.h"
#include "support/secrets.h"
#include "support/text.h"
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
bool waited_for_a_core(const analysis::RunSummary& runs) {
  return runs.voluntary_switches <= 1 && runs.involuntary_switches >= 1 &&
         runs.user_ns + runs.system_ns < kLeastShareOnACore * runs.process_ns;
}

Warnings warnings_about(const Rounds& rounds, const analysis::BenchResult& result) {
  Warnings warnings;
  if (result.candidate.summary.median_ns < kSuspiciouslyShortNs) {
    warnings.push_back(warnings::kTooShort());
  }
  if (waited_for_a_core(result.candidate.summary)) {
    warnings.push_back(warnings::kWaitedForCore());
  }
  const auto differs = [&](const device::RunResult& run) { return run.narrowed != result.narrowed; };
  if (std::any_of(rounds.candidate.begin(), rounds.candidate.end(), differs))
    warnings.push_back(warnings::kRegionInSomeRuns());
  if (!analysis::same_region(rounds.candidate, rounds.baseline)) {
    warnings.push_back(warnings::kRegionOnOneSide());
  }
  return warnings;
}

analysis::BenchResult describe_benchmark(Workbench& workbench, const project::Invocation& invocation) {
  const project::Benchmark& benchmark = workbench.benchmark();
  analysis::BenchResult result;
  result.name = benchmark.name;
  result.time = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  result.cppbench_version = CPPBENCH_VERSION;
  result.invocation = {.id = invocation_id(invocation),
                       .arguments = without_secrets(invocation.arguments),
                       .expected_exit = invocation.expected_exit};
  result.plan = benchmark.runs;
  result.machine = workbench.device().describe();
  result.stages = workbench.stages().finish();
  return result;
}

std::string file_stamp(const fs::path& path) {
  std::error_code absent;
  return fmt::format("{} {} {}", shell_quote(path.string()), fs::file_size(path, absent),
                     fs::last_write_time(path, absent).time_since_epoch().count());
}

}  // namespace

analysis::BenchResult measure_benchmark(Workbench& workbench,
                                        const std::optional<project::Baseline>& baseline) {
  const project::Benchmark& benchmark = workbench.benchmark();
  const bool paired = baseline && baseline->exists;
  const auto [variant, launch] = workbench.prepare(project::Side::candidate, project::VariantKind::timed);
  std::optional<std::pair<project::Variant, device::Launch>> other;
  if (paired) other = workbench.prepare(project::Side::baseline, project::VariantKind::timed);
  const double error_rate = analysis::comparison_error_rate(paired ? comparisons_in(workbench.project()) : 0);

  workbench.stages().begin("warm-up");
  device::Agent& agent = workbench.agent();
  RoundRunner runner(executor_on(agent, benchmark.name),
                     paired ? unbiased_layouts(agent, launch, other->second)
                            : std::vector<RoundLayout>{{agent.define(launch), std::nullopt}},
                     std::random_device{}());
  const Rounds warmups = runner.warm_up(benchmark.runs.warmups);
  workbench.stages().begin("measure");
  analysis::StoppingRule rule(benchmark.runs, benchmark.gate,
                              paired ? std::optional(error_rate) : std::nullopt);
  const auto [rounds, stopped_by] = runner.measure(rule);
  console::end_progress();

  const double precision = benchmark.runs.precision_percent;
  analysis::BenchResult result = describe_benchmark(workbench, variant.invocation);
  result.narrowed = rounds.candidate.front().narrowed;
  result.stopped_by = stopped_by;
  result.candidate = analysis::summarize_runs(warmups.candidate, rounds.candidate, precision, stopped_by);
  result.candidate.build = variant.facts;
  if (paired) {
    analysis::Comparison& comparison = result.comparison.emplace(
        analysis::compare_runs(rounds.candidate, rounds.baseline, rule.final_rule()));
    comparison.label = baseline->label;
    comparison.baseline_first = rounds.baseline_first;
    comparison.baseline = analysis::summarize_runs(warmups.baseline, rounds.baseline, precision, stopped_by);
    comparison.baseline.build = other->first.facts;
  }
  result.gate = analysis::judge_gate(result, benchmark.gate, error_rate);
  if (baseline && !paired) result.gate.missing_baseline = baseline->label;
  result.warnings = warnings_about(rounds, result);
  return result;
}

std::string invocation_id(const project::Invocation& invocation) {
  std::vector<std::string> parts{shell_join(invocation.arguments), shell_join(invocation.environment),
                                 shell_join(invocation.setup), invocation.working_directory.string(),
                                 std::to_string(invocation.expected_exit)};
  if (invocation.input_file) parts.push_back("<" + file_stamp(*invocation.input_file));
  for (const fs::path& path : invocation.data) parts.push_back(file_stamp(path));
  return fingerprint(join(parts, "\n"));
}

}  // namespace cppbench::workflow
