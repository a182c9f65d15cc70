#pragma once

#include <cstring>
#include <functional>
#include <random>

#include "workflow/cases/batch_size.h"
#include "workflow/cases/listing.h"
#include "workflow/cases/schedule.h"

namespace cppbench::workflow {

/// Two builds of a program with many cases, which obey orders as the probe does. The clock moves only by
/// their runs, and starting one takes the longer the more cases it has.
struct SimulatedSuite {
  using Order = format::cases::Order;
  using Task = format::cases::Task;

  std::size_t size = 200;
  /// Of an iteration, by the case's number and the side. A negative time is a crash.
  std::function<double(std::size_t, project::Side)> time_of = [](auto...) { return 2000; };
  project::RunPlan plan;
  std::uint64_t seed = 1;

  double now = 0;
  std::vector<Case> cases;

  void measure() {
    random_.seed(seed);
    const Executor executor{.run = [this](auto programs, auto orders) { return run(programs, orders); },
                            .seconds = [this] { return now; },
                            .progress = [](const std::string&) {}};
    cases = pair_cases({list_cases(executor, 0), list_cases(executor, 1)});
    CaseProgram program{.is_one_case = false, .sides = {{.layouts = {0}}, {.layouts = {1}}}};
    Sweep all;
    for (Case& each : cases) all.push_back(&each);
    CaseRunner runner(executor, {&program, 1}, seed);
    runner.calibrate(all, wanted_batch_ns(plan.max_time_s, size));
    for (Case& each : cases) each.gated.resize(std::min<std::size_t>(each.gated.size(), 1));
    const project::Gate gate;
    Schedule schedule(runner, plan, gate, 1);
    schedule.warm_up(all);
    schedule.measure(all);
  }

  std::vector<std::string> names_of(const std::function<bool(const analysis::CaseResult&)>& is_wanted) const {
    std::vector<std::string> names;
    for (const Case& each : cases)
      if (is_wanted(each.outcome)) names.push_back(each.outcome.name);
    return names;
  }

 private:
  std::vector<device::RunResult> run(std::span<const device::ProgramId> programs,
                                     std::span<const std::string> orders) {
    std::vector<device::RunResult> results;
    for (std::size_t index = 0; index < programs.size() && (results.empty() || !results.back().failure);
         ++index) {
      std::vector<Order> decoded(orders[index].size() / sizeof(Order));
      std::memcpy(decoded.data(), orders[index].data(), orders[index].size());
      results.push_back(run_process(kSides.at(programs[index]), decoded));
      now += static_cast<double>(results.back().process_ns) / 1e9;
    }
    return results;
  }

  device::RunResult run_process(project::Side side, const std::vector<Order>& orders) {
    device::RunResult result{.process_ns = 2'000'000 + 2'000 * static_cast<std::int64_t>(size)};
    const auto log = [&](std::uint64_t id, format::cases::Entry kind, const void* text,
                         std::uint32_t text_size) {
      const format::cases::EntryHeader header{id, 0, kind, text_size};
      result.case_log.append(reinterpret_cast<const char*>(&header), sizeof header)
          .append(static_cast<const char*>(text), text_size);
    };
    for (const Order& order : orders) {
      for (std::size_t number = 0; order.task == Task::list && number < size; ++number) {
        const std::string name = std::to_string(number);
        log(number + 1, format::cases::Entry::name, name.data(), name.size());
      }
      if (order.task != Task::calibrate && order.task != Task::measure) continue;
      const double each_ns = time_of(order.id - 1, side) * noise();
      if (each_ns < 0) {
        result.failure = "it crashed";
        result.open_case = order.id;
        break;
      }
      const auto iterations =
          order.task == Task::measure
              ? order.iterations
              : std::max<std::uint64_t>(1, static_cast<double>(order.wanted_ns) / each_ns);
      const double time_ns = each_ns * static_cast<double>(iterations);
      const format::cases::Batch batch{iterations, iterations, time_ns, time_ns, time_ns, time_ns};
      log(order.id, format::cases::Entry::batch, &batch, sizeof batch);
      result.process_ns += static_cast<std::int64_t>(time_ns);
    }
    return result;
  }

  /// A scatter of 2%, and one run in twenty is interrupted.
  double noise() { return std::lognormal_distribution(0.0, 0.02)(random_) * (random_() % 20 == 0 ? 1.5 : 1); }

  std::mt19937_64 random_;
};

}  // namespace cppbench::workflow
