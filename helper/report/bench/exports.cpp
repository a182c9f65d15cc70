#include "report/bench/exports.h"

#include <fmt/format.h>

#include <algorithm>

#include "analysis/bench/statistics.h"
#include "report/bench/phrases.h"
#include "support/json.h"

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

void add_google_benchmark_rows(const analysis::BenchResult& result, std::size_t family, Json& rows) {
  const analysis::SideResult& side = result.candidate;
  const std::size_t runs = side.samples_ns.size();
  const auto add = [&](const std::string& name, const Json& kind, double real_time, double cpu_time) {
    Json row{{"name", name},
             {"family_index", family},
             {"per_family_instance_index", 0},
             {"run_name", result.name},
             {"repetitions", runs},
             {"threads", 1}};
    row.update(kind);
    row.update({{"real_time", real_time}, {"cpu_time", cpu_time}, {"time_unit", "ns"}});
    rows.push_back(std::move(row));
  };
  std::vector<double> cpu_times(runs);
  for (std::size_t i = 0; i < runs; ++i) {
    cpu_times[i] = static_cast<double>(side.runs.user_ns[i] + side.runs.system_ns[i]);
    add(result.name, {{"run_type", "iteration"}, {"repetition_index", i}, {"iterations", 1}},
        static_cast<double>(side.samples_ns[i]), cpu_times[i]);
  }
  const auto add_aggregate = [&](const std::string& name, double real_time, double cpu_time) {
    add(result.name + "_" + name,
        {{"run_type", "aggregate"},
         {"aggregate_name", name},
         {"aggregate_unit", "time"},
         {"iterations", runs}},
        real_time, cpu_time);
  };
  if (runs < 2) return;
  add_aggregate("mean", side.summary.mean_ns, analysis::mean_of(cpu_times));
  add_aggregate("median", side.summary.median_ns, analysis::median_of(cpu_times));
  add_aggregate("stddev", side.summary.stddev_ns.value_or(0), *analysis::standard_deviation(cpu_times));
}

Json hyperfine_result(const std::string& command, const analysis::SideResult& side, int exit_code) {
  const auto seconds = [](double nanoseconds) { return nanoseconds / 1e9; };
  const analysis::RunSummary& summary = side.summary;
  std::vector<double> times(side.samples_ns.size());
  std::transform(side.samples_ns.begin(), side.samples_ns.end(), times.begin(), seconds);
  return {{"command", command},
          {"mean", seconds(summary.mean_ns)},
          {"stddev", summary.stddev_ns ? Json(seconds(*summary.stddev_ns)) : Json()},
          {"median", seconds(summary.median_ns)},
          {"user", seconds(summary.user_ns)},
          {"system", seconds(summary.system_ns)},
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
  for (std::size_t i = 0; i < results.size(); ++i) add_google_benchmark_rows(results[i], i, rows);
  return dump_json({{"context", google_benchmark_context(results.front())}, {"benchmarks", rows}}) + "\n";
}

std::string to_hyperfine(BenchResults results) {
  Json rows = Json::array();
  for (const analysis::BenchResult& result : results) {
    const int exit_code = result.invocation.expected_exit;
    rows.push_back(hyperfine_result(result.name, result.candidate, exit_code));
    if (const auto& comparison = result.comparison) {
      const std::string command = fmt::format("{} (baseline {})", result.name, comparison->label);
      rows.push_back(hyperfine_result(command, comparison->baseline, exit_code));
    }
  }
  return dump_json({{"results", rows}}) + "\n";
}

std::string to_bencher(BenchResults results) {
  Json benchmarks = Json::object();
  for (const analysis::BenchResult& result : results) {
    const analysis::RunSummary& summary = result.candidate.summary;
    Json& measures = benchmarks[result.name];
    measures["latency"] = bencher_metric(summary.median_ns, summary.ci_low_ns, summary.ci_high_ns);
    measures["peak-memory"] = bencher_metric(static_cast<double>(summary.max_rss_bytes));
    if (summary.instructions) measures["instructions"] = bencher_metric(summary.instructions->median);
    if (const auto& comparison = result.comparison)
      measures["baseline-ratio"] =
          bencher_metric(comparison->time.ratio, comparison->time.ci_low, comparison->time.ci_high);
  }
  return dump_json(benchmarks) + "\n";
}

std::string to_github_action_benchmark(BenchResults results) {
  Json rows = Json::array();
  for (const analysis::BenchResult& result : results) {
    const analysis::RunSummary& summary = result.candidate.summary;
    Json time{{"name", result.name}, {"unit", "ns"}, {"value", summary.median_ns}};
    if (summary.ci_low_ns && summary.ci_high_ns)
      time["range"] = fmt::format("± {:.0f}", (*summary.ci_high_ns - *summary.ci_low_ns) / 2);
    time["extra"] = headline_phrase(result) + "\n" + machine_phrase(result.machine);
    rows.push_back(std::move(time));
    rows.push_back(
        {{"name", result.name + " peak memory"}, {"unit", "bytes"}, {"value", summary.max_rss_bytes}});
    if (summary.instructions) {
      rows.push_back({{"name", result.name + " instructions"},
                      {"unit", "instructions"},
                      {"value", summary.instructions->median}});
    }
  }
  return dump_json(rows) + "\n";
}

}  // namespace cppbench::report
