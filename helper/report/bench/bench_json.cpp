#include "report/bench/bench_json.h"

#include <limits>

#include "report/bench/json_fields.h"
#include "report/bench/metric_members.h"

namespace cppbench::report {
namespace fields {

/// The comparison's own members for the first metrics that it had. All are in its list too.
constexpr std::array<std::pair<const char*, const char*>, 3> kRatioMembers{
    {{analysis::kCpuTime, "cpu_time"}, {analysis::kPeakMemory, "max_rss"}, {"instructions", "instructions"}}};

std::array<std::string_view, 5> enum_names(Names, analysis::StopCause) {
  return {"fixed_runs", "precision", "verdict", "run_limit", "time_limit"};
}

std::array<std::string_view, 4> enum_names(Names, analysis::Verdict) {
  return {"slower", "faster", "same", "inconclusive"};
}

std::array<std::string_view, 3> enum_names(Names, analysis::GateStatus) {
  return {"none", "passed", "failed"};
}

std::array<std::string_view, 3> enum_names(Names, analysis::Unit) { return {"ns", "bytes", "number"}; }

std::array<std::string_view, 2> enum_names(Names, analysis::Better) { return {"lower", "higher"}; }

void list_fields(Fields& field, analysis::RunSummary& summary) {
  field("runs", summary.runs);
  field("median_ns", summary.median_ns);
  field("ci_low_ns", summary.ci_low_ns);
  field("ci_high_ns", summary.ci_high_ns);
  field("ci_confidence", summary.ci_confidence);
  field("stable", summary.stable);
  field("unstable_reason", summary.unstable_reason);
  field("mean_ns", summary.mean_ns);
  field("stddev_ns", summary.stddev_ns);
  field("relative_standard_error", summary.relative_standard_error);
  field("min_ns", summary.min_ns);
  field("max_ns", summary.max_ns);
  field("p90_ns", summary.p90_ns);
  field("p95_ns", summary.p95_ns);
  field("p99_ns", summary.p99_ns);
  field("drift", summary.drift);
  field("drifting", summary.drifting);
}

void list_fields(Fields& field, analysis::MetricValues& entry) {
  field("name", entry.metric.name);
  if (field.is_reading()) entry.metric = analysis::metric_named(entry.metric.name);
  field("title", entry.metric.title);
  field("unit", entry.metric.unit);
  field("better", entry.metric.better);
  field("value", entry.typical);
  field("ci_low", entry.ci_low);
  field("ci_high", entry.ci_high);
  field("coverage", entry.coverage);
  field("headline", entry.metric.in_headline);
}

void list_fields(Fields& field, analysis::SideResult& side) {
  field("summary", side.summary);
  field.if_present("metrics", side.metrics);
  field("build", side.build);
  field("warmups_ns", side.warmups_ns);
  field("outliers", side.outliers);
  list_metric_members(field, side);
}

void list_ratio(Fields& field, analysis::PairedRatio& ratio) {
  // JSON has no infinity, so the ratio to a baseline of zero is null.
  std::optional<double> finite = field.is_reading() ? std::nullopt : std::optional(ratio.ratio);
  field("ratio", finite);
  if (field.is_reading()) ratio.ratio = finite.value_or(std::numeric_limits<double>::infinity());
  field("ci_low", ratio.ci_low);
  field("ci_high", ratio.ci_high);
  field("confidence", ratio.confidence);
  field("verdict", ratio.verdict);
}

void list_fields(Fields& field, analysis::PairedRatio& ratio) {
  field.if_present("metric", ratio.metric);
  list_ratio(field, ratio);
}

void list_fields(Fields& field, analysis::Comparison& comparison) {
  field("label", comparison.label);
  field.if_present("metrics", comparison.ratios);
  const bool is_listed = !comparison.ratios.empty();
  if (!is_listed) comparison.ratios.push_back({.metric = analysis::kTime});
  list_ratio(field, comparison.ratios.front());
  for (const auto& [metric, key] : kRatioMembers) {
    std::optional<analysis::PairedRatio> ratio;
    if (const auto* found = comparison.find(metric)) ratio = *found;
    field(key, ratio);
    if (ratio && !is_listed) comparison.ratios.emplace_back(*ratio).metric = metric;
  }
  field("baseline", comparison.baseline);
  field("baseline_first", comparison.baseline_first);
  field.if_present("layouts", comparison.layouts);
}

void list_fields(Fields& field, analysis::GateResult& gate) {
  field("status", gate.status);
  field("max_regression_percent", gate.max_regression_percent);
  field("max_median_ns", gate.max_median_ns);
  field("max_allocations", gate.max_allocations);
  field("missing_baseline", gate.missing_baseline);
  field.if_present("failed_metrics", gate.failed_metrics);
  field.if_present("undecided", gate.undecided);
  field("undecided_cause", gate.undecided_cause);
  field("findings", gate.findings);
}

void list_fields(Fields& field, analysis::InvocationFacts& invocation) {
  field("id", invocation.id);
  field("arguments", invocation.arguments);
  field("expected_exit", invocation.expected_exit);
  field.if_present("load", invocation.load);
}

void list_fields(Fields& field, project::RunPlan& plan) {
  field("warmups", plan.warmups);
  field("fixed_runs", plan.fixed_runs);
  field("min_runs", plan.min_runs);
  field("max_runs", plan.max_runs);
  field("precision_percent", plan.precision_percent);
  field("max_time_s", plan.max_time_s);
}

void list_fields(Fields& field, analysis::BenchResult& result) {
  field("name", result.name);
  field("benchmark", result.benchmark);
  field.if_present("per_iteration", result.per_iteration);
  field("time", result.time);
  field("cppbench_version", result.cppbench_version);
  field("narrowed", result.narrowed);
  field("invocation", result.invocation);
  field("plan", result.plan);
  field("stopped_by", result.stopped_by);
  field("gate", result.gate);
  list_fields(field, result.candidate);
  field("comparison", result.comparison);
  field("machine", result.machine);
  field("stages", result.stages);
  field("warnings", result.warnings);
}

}  // namespace fields

namespace {

constexpr int kBenchFormat = 1;

void require_whole_side(const analysis::SideResult& side, std::size_t runs) {
  for (const analysis::MetricValues& entry : side.metrics) {
    const bool may_be_absent = entry.values.empty() && entry.metric.name != analysis::kTime;
    if (runs == 0 || (entry.values.size() != runs && !may_be_absent))
      fail("it counts {} runs, and lists values for {}", runs, entry.values.size());
  }
}

}  // namespace

Json bench_to_json(const analysis::BenchResult& result) {
  Json json{{"format", kBenchFormat}};
  json.update(fields::Fields::write(result));
  return json;
}

analysis::BenchResult read_bench_json(const fs::path& file) {
  const Json json = read_stored_json(file, kBenchFormat);
  try {
    analysis::BenchResult result;
    fields::Fields::read(json, "", result);
    require_whole_side(result.candidate, result.candidate.summary.runs);
    if (result.comparison) require_whole_side(result.comparison->baseline, result.candidate.summary.runs);
    return result;
  } catch (const Error& error) {
    fail("{} is damaged: {}. Run the benchmark again.", file.string(), error.what());
  }
}

Json history_entry_of(const analysis::BenchResult& result) {
  const analysis::RunSummary& summary = result.candidate.summary;
  const project::BuildFacts& build = result.candidate.build;
  Json comparison;
  if (result.comparison) {
    comparison = fields::Fields::write(result.comparison->time());
    comparison["label"] = result.comparison->label;
  }
  Json metrics = Json::array();
  for (const analysis::MetricValues& entry : result.candidate.metrics) {
    if (entry.metric.reach >= analysis::Reach::compared && entry.metric.name != analysis::kTime)
      metrics.push_back(fields::Fields::write(entry));
  }
  return {{"time", result.time},
          {"commit", build.commit},
          {"uncommitted_changes", build.uncommitted_changes},
          {"build_id", build.id},
          {"invocation_id", result.invocation.id},
          {"compiler", build.compiler},
          {"configuration", build.configuration},
          {"machine", result.machine.name},
          {"cpu", result.machine.cpu},
          {"runner", result.machine.runner},
          {"runs", summary.runs},
          {"median_ns", summary.median_ns},
          {"ci_low_ns", summary.ci_low_ns},
          {"ci_high_ns", summary.ci_high_ns},
          {"stable", summary.stable},
          {"max_rss_bytes", json_number(result.candidate.typical(analysis::kPeakMemory))},
          {"metrics", metrics},
          {"comparison", comparison},
          {"gate", fields::Fields::write(result.gate.status)}};
}

std::string_view verdict_name(analysis::Verdict verdict) {
  return enum_names(fields::Names{}, verdict).at(static_cast<std::size_t>(verdict));
}

}  // namespace cppbench::report
