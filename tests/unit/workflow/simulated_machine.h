#pragma once

#include <cmath>
#include <functional>
#include <random>
#include <stdexcept>

#include "analysis/bench/gate.h"
#include "workflow/cases/schedule.h"

namespace cppbench::workflow {

/// A machine whose clock only moves by the runs, and whose runs take what the test says.
struct SimulatedMachine {
  static constexpr device::ProgramId kCandidate = 0;
  static constexpr device::ProgramId kBaseline = 1;

  /// Nanoseconds, for a program and the number of runs that went before. A negative time is a crash.
  std::function<double(device::ProgramId, std::size_t)> time_of;
  project::RunPlan plan;
  project::Gate gate;
  std::optional<std::size_t> comparisons;  // that run together, if this is one
  std::uint64_t seed = 1;

  double now = 0;
  std::size_t runs = 0;
  std::size_t batches = 0;
  std::vector<std::string> progress;
  analysis::Rounds rounds;

  analysis::BenchResult measure() {
    const Executor executor{.run = [this](auto order, auto) { return run(order); },
                            .seconds = [this] { return now; },
                            .progress = [this](const std::string& text) { progress.push_back(text); }};
    CaseProgram program{.sides = {{.layouts = {kCandidate}}, {.layouts = {kBaseline}}}};
    const analysis::Metrics metrics{analysis::metric_named(analysis::kTime)};
    Case whole{.sides = {CaseSide{}, comparisons ? std::optional(CaseSide{}) : std::nullopt},
               .metrics = metrics,
               .gated = metrics};
    CaseRunner runner(executor, {&program, 1}, seed);
    Schedule schedule(runner, plan, gate, comparisons.value_or(1));
    schedule.warm_up({&whole});
    schedule.measure({&whole});
    rounds = whole.rounds;
    if (!whole.outcome.result) throw std::runtime_error(whole.outcome.message);
    return *whole.outcome.result;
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
