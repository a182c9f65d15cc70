#include "analysis/bench/metrics.h"

#include <algorithm>

#include "analysis/bench/printed_metric.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::analysis {
namespace {

using device::RunResult;

template <std::int64_t RunResult::*... kParts>
std::optional<Reading> sum_of(const RunResult& run) {
  return Reading{static_cast<double>(((run.*kParts) + ...))};
}

template <std::optional<device::HardwareCount> RunResult::*kCounter>
std::optional<Reading> counter(const RunResult& run) {
  const std::optional<device::HardwareCount>& count = run.*kCounter;
  if (!count) return std::nullopt;
  return Reading{static_cast<double>(count->value), count->coverage};
}

/// The kernel gives these only for a whole life, and a server is measured for a part of its own.
template <std::int64_t RunResult::*kSwitches>
std::optional<Reading> switches(const RunResult& run) {
  return run.load ? std::nullopt : sum_of<kSwitches>(run);
}

std::optional<Reading> outside_main(const RunResult& run) {
  if (!run.main_ns) return std::nullopt;
  return Reading{static_cast<double>(run.process_ns - *run.main_ns)};
}

std::optional<Reading> load_length(const RunResult& run) {
  return run.load ? sum_of<&RunResult::process_ns>(run) : std::nullopt;
}

/// A server's time leaves out its client's CPU time, and a client that spins or has several threads can hide
/// the server's waits in that. If both sides have the same client, a longer load is the server's doing. A
/// client that prints its own figure may run for a fixed time.
bool load_length_tells(const project::Benchmark& benchmark) {
  const std::vector<std::string>& load = benchmark.invocation.load;
  const auto names_target = [](const std::string& word) {
    return word.find("$<TARGET_FILE") != std::string::npos;
  };
  return !load.empty() && benchmark.metrics.empty() && std::ranges::none_of(load, names_target);
}

const Metric* find_metric(const Metrics& metrics, std::string_view name) {
  const auto found =
      std::find_if(metrics.begin(), metrics.end(), [&](auto& row) { return row.name == name; });
  return found == metrics.end() ? nullptr : &*found;
}

}  // namespace

const Metrics& standard_metrics() {
  using enum Unit;
  using enum Better;
  using enum Reach;
  using enum Gating;
  using enum Typical;
  // clang-format off
  static const Metrics table{
      // name, title, unit, better, reach, resolution, gating, floor, typical, in_headline,
      //     line, wording, read
      {kTime, "time", nanoseconds, lower, exported, 100, leading, 200e3, median, false,
           "", "", sum_of<&RunResult::measured_ns>},
      {kTail, "tail", nanoseconds, lower, compared, 100, guarded, 1e6, tail, false,
           "tail", "{}, the mean of the slowest tenth", sum_of<&RunResult::measured_ns>},
      {kProcessTime, "from start to exit", nanoseconds, lower, listed, 100, on_request, 0, median, false,
           "process", "{} {title}", sum_of<&RunResult::process_ns>},
      {kStartup, "startup and exit", nanoseconds, lower, compared, 100, guarded, 1e6, median, false,
           "process", "{} outside main()", outside_main},
      {kLoadLength, "length of the load", nanoseconds, lower, compared, 100, guarded, 1e6, median, false,
           "", "", load_length},
      {kCpuTime, "CPU time", nanoseconds, lower, compared, 1000, guarded, 1e6, median, false,
           "CPU time", "{}", sum_of<&RunResult::user_ns, &RunResult::system_ns>},
      {kUserTime, "user time", nanoseconds, lower, listed, 1000, on_request, 0, mean, false,
           "CPU time", "user {}", sum_of<&RunResult::user_ns>},
      {kSystemTime, "system time", nanoseconds, lower, listed, 1000, on_request, 0, mean, false,
           "CPU time", "system {}", sum_of<&RunResult::system_ns>},
      {kPeakMemory, "peak memory", bytes, lower, exported, 4096, guarded, 1 << 20, median, true,
           "memory", "peak {}", sum_of<&RunResult::max_rss_bytes>},
      {kAllocationCount, "allocations", number, lower, exported, 0, on_request, 0, exact, true,
           "", "", nullptr},
      {"minor_faults", "minor page faults", number, lower, listed, 0, on_request, 0, median, false,
           "memory", "{} minor page faults", sum_of<&RunResult::minor_faults>},
      {"major_faults", "major page faults", number, lower, listed, 0, on_request, 0, median, false,
           "memory", "{} major", sum_of<&RunResult::major_faults>},
      {"voluntary_switches", "voluntary switches", number, lower, listed, 0, on_request, 0, median, false,
           "switches", "{} voluntary", switches<&RunResult::voluntary_switches>},
      {kPreemptions, "involuntary switches", number, lower, listed, 0, on_request, 0, median, false,
           "switches", "{} involuntary", switches<&RunResult::involuntary_switches>},
      {"cycles", "cycles", number, lower, listed, 0, on_request, 0, median, false,
           "counters", "{} cycles", counter<&RunResult::cycles>},
      {kInstructions, "instructions", number, lower, exported, 0, on_request, 0, median, false,
           "counters", "{} instructions", counter<&RunResult::instructions>},
  };
  // clang-format on
  return table;
}

Metric metric_named(const std::string& name) {
  const Metric* row = find_metric(standard_metrics(), name);
  return row != nullptr ? *row : Metric{.name = name, .title = name};
}

Metric simulated_instructions() {
  return {.name = kInstructions, .title = "simulated instructions", .typical = Typical::exact};
}

Metrics metrics_of(const project::Benchmark& benchmark) {
  Metrics metrics = standard_metrics();
  if (!benchmark.invocation.load.empty())
    std::ranges::find(metrics, kProcessTime, &Metric::name)->title = "while the client ran";
  if (!load_length_tells(benchmark)) metrics.erase(std::ranges::find(metrics, kLoadLength, &Metric::name));
  for (const project::PrintedMetric& printed : benchmark.metrics) {
    if (find_metric(metrics, printed.name) != nullptr)
      fail("METRIC {0} has the name of another metric. Give it one of its own, such as my_{0}.",
           printed.name);
    metrics.push_back(printed_metric(printed));
    metrics.back().gating = Gating::leading;
  }
  return metrics;
}

Metrics gated_metrics(const project::Benchmark& benchmark, const Metrics& metrics) {
  std::vector<std::string> names = benchmark.gate.metrics;

  Metrics gated;
  std::vector<std::string> choices;
  for (const Metric& metric : metrics) {
    if (metric.reach < Reach::compared) continue;
    choices.push_back(metric.name);
    if (benchmark.gate.metrics.empty() ? metric.gating != Gating::on_request
                                       : std::erase(names, metric.name) > 0)
      gated.push_back(metric);
  }
  if (!names.empty())
    fail("GATE names {}, and the metrics of {} are {}", names.front(), benchmark.name, join(choices, ", "));
  return gated;
}

Run read_run(const device::RunResult& process, const Metrics& metrics) {
  Run run{.narrowed = process.narrowed, .leftovers = process.leftovers, .load = process.load};
  for (const Metric& metric : metrics) {
    if (const auto reading = metric.read ? metric.read(process) : std::nullopt)
      run.readings[metric.name] = *reading;
  }
  return run;
}

std::vector<double> column_of(Runs runs, std::string_view metric) {
  std::vector<double> values;
  values.reserve(runs.size());
  for (const Run& run : runs) {
    const auto reading = run.readings.find(metric);
    if (reading == run.readings.end()) return {};
    values.push_back(reading->second.value);
  }
  return values;
}

std::string format_value(double value, Unit unit) {
  if (unit == Unit::nanoseconds) return format_duration(value);
  return unit == Unit::bytes ? format_bytes(value) : format_quantity(value);
}

}  // namespace cppbench::analysis
