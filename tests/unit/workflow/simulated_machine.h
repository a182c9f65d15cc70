#pragma once

#include <cmath>
#include <functional>
#include <random>

#include "analysis/bench/gate.h"
#include "workflow/bench_rounds.h"

namespace cppbench::workflow {

/// A machine whose clock only moves by the runs, and whose runs take what the test says.
struct SimulatedMachine {
  static constexpr device::ProgramId kCandidate = 0;
  static constexpr device::ProgramId kBaseline = 1;

  /// Nanoseconds, for a program and the number of runs that went before. A negative time is a crash.
  std::function<double(device::ProgramId, std::size_t)> time_of;
  project::RunPlan plan;
  project::Gate gate;
  std::optional<double> error_rate;  // set for a comparison
  std::uint64_t seed = 1;

  double now = 0;
  std::size_t runs = 0;
  std::size_t batches = 0;
  std::vector<std::string> progress;
  Rounds rounds;

  analysis::BenchResult measure() {
    const RoundExecutor executor{.run = [this](auto order) { return run(order); },
                                 .seconds = [this] { return now; },
                                 .progress = [this](const std::string& text) { progress.push_back(text); }};
    const analysis::Metrics metrics{analysis::metric_named(analysis::kTime)};
    RoundRunner runner(executor, {{kCandidate, error_rate ? std::optional(kBaseline) : std::nullopt}},
                       metrics, seed);
    const Rounds warmups = runner.warm_up(plan.warmups);
    analysis::StoppingRule rule(plan, gate, {metrics.front()}, error_rate);
    analysis::StopCause stopped_by{};
    std::tie(rounds, stopped_by) = runner.measure(rule);
    return rule.conclude(warmups, rounds, metrics, stopped_by);
  }

  std::vector<device::RunResult> run(std::span<const device::ProgramId> order) {
    ++batches;
    std::vector<device::RunResult> results;
    for (const device::ProgramId program : order) {
      device::RunResult& result = results.emplace_back();
      result.measured_ns = result.process_ns = std::llround(time_of(program, runs++));
      if (result.measured_ns < 0) {
        result.failure = "it crashed";
        break;
      }
      now += static_cast<double>(result.measured_ns) / 1e9;
    }
    return results;
  }
};

}  // namespace cppbench::workflow
