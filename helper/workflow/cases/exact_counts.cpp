#include "workflow/cases/exact_counts.h"

#include <algorithm>

#include "support/console.h"
#include "support/error.h"
#include "support/interrupt.h"
#include "workflow/heap_watch.h"
#include "workflow/simulator.h"

namespace cppbench::workflow {
namespace {

// A program that does nothing but allocate, far down its stack, takes about this many times as long.
constexpr double kMostSlowdownByHeapPass = 50;

struct WatchedProgram {
  HeapWatch watch;
  device::ProgramId id;
};

/// A container that grows allocates less for each iteration of a longer batch, so the sides run equally many.
std::uint64_t shared_iterations(const Case& each) {
  return std::min(each.sides.candidate->order.iterations,
                  each.sides.baseline.value_or(*each.sides.candidate).order.iterations);
}

void count_side(device::Agent& agent, const WatchedProgram& watched, const CaseProgram& program, Case& each,
                project::Side side) {
  CaseSide& part = *each.sides[side];
  const CaseFocus focus(part, program.sides[side], {});
  device::RecordRequest request = watched.watch.request();
  request.most_iterations = shared_iterations(each);
  device::Recorded recorded =
      agent.record(watched.id, program.is_one_case ? request : focus.applied_to(request));
  const double iterations = program.is_one_case ? 1 : focus.settle(recorded.runs);
  if (const std::optional<std::string>& failure = recorded.runs.back().failure) {
    return each.end(analysis::CaseStatus::failed,
                    fmt::format("the run that counts {}allocations failed: {}",
                                side == project::Side::baseline ? "the baseline's " : "", *failure));
  }
  double allocations = 0;
  for (const device::RecordedPart& recorded_part : recorded.parts()) {
    for (const recording::HeapSite& site : watched.watch.read(recorded, recorded_part).sites)
      allocations += site.is_mapped ? 0 : static_cast<double>(site.allocations);
  }
  part.exact_readings[analysis::kAllocationCount] = {allocations / iterations};
}

void count_allocations(Workbench& workbench, std::span<Case> cases, std::span<const CaseProgram> programs,
                       const LaunchOf& launch_of) {
  workbench.stages().begin(format::pass_name(format::Pass::heap));
  const auto watch_program = [&](std::size_t program, project::Side side) -> WatchedProgram {
    device::Launch launch = launch_of(program, side);
    launch.invocation.timeout_s *= kMostSlowdownByHeapPass;
    return {HeapWatch(workbench.prepare(side, project::VariantKind::timed).first.executable),
            workbench.agent().define(launch)};
  };
  try {
    for (const project::Side side : kSides) {
      std::map<std::size_t, WatchedProgram> watched;
      for (Case& each : cases) {
        if (!each.is_live() || !each.sides[side]) continue;
        console::progress(workbench.benchmark().name + ": counting allocations");
        if (!watched.contains(each.program)) watched.emplace(each.program, watch_program(each.program, side));
        count_side(workbench.agent(), watched.at(each.program), programs[each.program], each, side);
      }
    }
  } catch (const Error& error) {
    throw_if_interrupted();
    fail("the gate needs the number of allocations, but {}", error.what());
  }
}

void simulate_instructions(Workbench& workbench, Case& each, const CaseProgram& program,
                           const LaunchOf& launch_of) try {
  workbench.stages().begin(format::pass_name(format::Pass::simulate));
  console::progress(workbench.benchmark().name + ": counting instructions under Valgrind");
  for (analysis::Metrics* metrics : {&each.metrics, &each.gated}) {
    for (analysis::Metric& metric : *metrics)
      if (metric.name == analysis::kInstructions) metric = analysis::simulated_instructions();
  }
  for (const project::Side side : kSides) {
    if (!each.sides[side]) continue;
    CaseSide part = *each.sides[side];
    part.order.iterations = shared_iterations(each);
    const auto focus =
        program.is_one_case ? std::nullopt : std::optional(CaseFocus(part, program.sides[side], {}));
    const SimulatedProgram run = simulate(workbench, side, launch_of(each.program, side), focus);
    if (run.ranks > 1) fail("ranks poll while they wait for each other, so no two counts would agree");
    each.sides[side]->exact_readings[analysis::kInstructions] = {run.simulation.total.executions /
                                                                 run.iterations};
  }
} catch (const Error& error) {
  fail("GATE names instructions, and without a hardware counter a simulation must count them, but {}",
       error.what());
}

}  // namespace

void count_exactly(Workbench& workbench, std::span<Case> cases, std::span<const CaseProgram> programs,
                   const LaunchOf& launch_of) {
  const project::Gate gate = workbench.benchmark().gate;
  const auto is_gated = [&](const char* metric) { return std::ranges::count(gate.metrics, metric) > 0; };
  if (gate.max_allocations || is_gated(analysis::kAllocationCount))
    count_allocations(workbench, cases, programs, launch_of);
  for (Case& each : cases) {
    const bool has_counter = !analysis::column_of(each.warmups.candidate, analysis::kInstructions).empty();
    if (is_gated(analysis::kInstructions) && each.is_live() && !has_counter)
      simulate_instructions(workbench, each, programs[each.program], launch_of);
  }
}

}  // namespace cppbench::workflow
