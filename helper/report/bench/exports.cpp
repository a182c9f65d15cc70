#include "report/bench/exports.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "analysis/bench/statistics.h"
#include "report/bench/phrases.h"
#include "support/json.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

Json google_benchmark_context(const analysis::BenchResult& result) {
  return {{"date", result.time},
          {"host_name", result.machine.name},
          {"executable", result.candidate.build.target},
          {"num_cpus", result.machine.cores.size()},
          {"caches", Json::array()},
          {"library_build_type", "release"},
          {"cppbench_version", result.cppbench_version}};
}

/// These formats have one level of names, so a case's begins with its benchmark's.
std::string qualified_name(const analysis::BenchResult& result) {
  return result.benchmark ? *result.benchmark + '/' + result.name : result.name;
}

/// The exported metrics apart from the time, which each format has a place of its own for.
std::vector<const analysis::MetricValues*> other_exported(const analysis::SideResult& side) {
  std::vector<const analysis::MetricValues*> found;
  for (const analysis::MetricValues& entry : std::span(side.metrics).subspan(1))
    if (entry.metric.reach == analysis::Reach::exported) found.push_back(&entry);
  return found;
}

void add_google_benchmark_rows(const analysis::SideResult& side, const std::string& name, std::size_t family,
                               Json& rows) {
  const std::vector<double>& times = side.samples_ns();
  const analysis::MetricValues* cpu = side.find(analysis::kCpuTime);
  const auto add = [&](const std::string& row_name, const Json& kind,
                       const std::function<double(const std::vector<double>&)>& figure) {
    Json row{{"name", row_name}, {"family_index", family},      {"per_family_instance_index", 0},
             {"run_name", name}, {"repetitions", times.size()}, {"threads", 1}};
    row.update(kind);
    // compare.py needs a CPU time. A harness that measures none is exported as if it never waited.
    row.update({{"real_time", figure(times)},
                {"cpu_time", figure(cpu != nullptr && !cpu->values.empty() ? cpu->values : times)},
                {"time_unit", "ns"}});
    for (const analysis::MetricValues* counter : other_exported(side))
      if (!counter->values.empty()) row.emplace(counter->metric.name, figure(counter->values));
    rows.push_back(std::move(row));
  };
  for (std::size_t i = 0; i < times.size(); ++i) {
    add(name, {{"run_type", "iteration"}, {"repetition_index", i}, {"iterations", 1}},
        [&](const std::vector<double>& values) { return values[i]; });
  }
  if (times.size() < 2) return;
  const auto aggregate = [&](const char* kind) {
    return Json{{"run_type", "aggregate"},
                {"aggregate_name", kind},
                {"aggregate_unit", "time"},
                {"iterations", times.size()}};
  };
  add(name + "_mean", aggregate("mean"), analysis::mean_of);
  add(name + "_median", aggregate("median"), analysis::median_of);
  add(name + "_stddev", aggregate("stddev"),
      [](const auto& values) { return *analysis::standard_deviation(values); });
}

Json hyperfine_result(const std::string& command, const analysis::SideResult& side, int exit_code) {
  const auto seconds = [](double nanoseconds) { return nanoseconds / 1e9; };
  const analysis::RunSummary& summary = side.summary;
  std::vector<double> times = side.samples_ns();
  std::transform(times.begin(), times.end(), times.begin(), seconds);
  return {{"command", command},
          {"mean", seconds(summary.mean_ns)},
          {"stddev", summary.stddev_ns ? Json(seconds(*summary.stddev_ns)) : Json()},
          {"median", seconds(summary.median_ns)},
          {"user",
           seconds(side.typical(analysis::kUserTime).value_or(side.typical(analysis::kCpuTime).value_or(0)))},
          {"system", seconds(side.typical(analysis::kSystemTime).value_or(0))},
          {"min", seconds(summary.min_ns)},
          {"max", seconds(summary.max_ns)},
          {"times", times},
          {"exit_codes", std::vector<int>(times.size(), exit_code)}};
}

Json bencher_metric(double value, std::optional<double> lower = {}, std::optional<double> upper = {}) {
  Json metric{{"value", value}};
  if (lower && upper) metric.update({{"lower_value", *lower}, {"upper_value", *upper}});
  return metric;
}

}  // namespace

std::string to_google_benchmark(BenchResults results) {
  Json rows = Json::array();
  // The cases of one suite keep their own names, so that they can be held against the harness's own output.
  const bool one_suite = std::all_of(
      results.begin(), results.end(),
      [&](const analysis::BenchResult& result) { return result.benchmark == results.front().benchmark; });
  for (std::size_t i = 0; i < results.size(); ++i)
    add_google_benchmark_rows(results[i].candidate, one_suite ? results[i].name : qualified_name(results[i]),
                              i, rows);
  return dump_json({{"context", google_benchmark_context(results.front())}, {"benchmarks", rows}}) + "\n";
}

std::string to_hyperfine(BenchResults results) {
  Json rows = Json::array();
  for (const analysis::BenchResult& result : results) {
    const int exit_code = result.invocation.expected_exit;
    rows.push_back(hyperfine_result(qualified_name(result), result.candidate, exit_code));
    if (const auto& comparison = result.comparison) {
      const std::string command = fmt::format("{} (baseline {})", qualified_name(result), comparison->label);
      rows.push_back(hyperfine_result(command, comparison->baseline, exit_code));
    }
  }
  return dump_json({{"results", rows}}) + "\n";
}

std::string to_bencher(BenchResults results) {
  Json benchmarks = Json::object();
  auto& members = benchmarks.get_ref<Json::object_t&>();
  for (const analysis::BenchResult& result : results) {
    const analysis::RunSummary& summary = result.candidate.summary;
    // The names are distinct, and looking each one up would take quadratic time.
    members.emplace_back(qualified_name(result), Json::object());
    Json& measures = members.back().second;
    measures["latency"] = bencher_metric(summary.median_ns, summary.ci_low_ns, summary.ci_high_ns);
    for (const analysis::MetricValues* entry : other_exported(result.candidate))
      measures.emplace(replaced(entry->metric.title, " ", "-"),
                       bencher_metric(entry->typical, entry->ci_low, entry->ci_high));
    if (const auto& comparison = result.comparison) {
      const analysis::PairedRatio& time = comparison->time();
      measures["baseline-ratio"] = bencher_metric(time.ratio, time.ci_low, time.ci_high);
    }
  }
  return dump_json(benchmarks) + "\n";
}

std::string to_github_action_benchmark(BenchResults results) {
  Json rows = Json::array();
  for (const analysis::BenchResult& result : results) {
    const analysis::RunSummary& summary = result.candidate.summary;
    const std::string name = qualified_name(result);
    Json time{{"name", name}, {"unit", "ns"}, {"value", summary.median_ns}};
    if (summary.ci_low_ns && summary.ci_high_ns)
      time["range"] = fmt::format("± {:.3g}", (*summary.ci_high_ns - *summary.ci_low_ns) / 2);
    time["extra"] = headline_phrase(result) + "\n" + machine_phrase(result.machine);
    rows.push_back(std::move(time));
    for (const analysis::MetricValues* entry : other_exported(result.candidate)) {
      const analysis::Metric& metric = entry->metric;
      Json row{{"name", name + ' ' + metric.title},
               {"unit", metric.unit == analysis::Unit::number  ? metric.title
                        : metric.unit == analysis::Unit::bytes ? "bytes"
                                                               : "ns"},
               {"value", json_number(entry->typical)}};
      // The action takes every figure of a file to be better when smaller, and would call a gain a
      // regression.
      if (metric.better == analysis::Better::higher) {
        if (entry->typical <= 0) continue;
        row.update({{"unit", "1/" + metric.title}, {"value", 1 / entry->typical}});
      }
      rows.push_back(std::move(row));
    }
  }
  return dump_json(rows) + "\n";
}

}  // namespace cppbench::report
