#include "report/bench/bench_json.h"

#include "report/bench/json_fields.h"

namespace cppbench::report {
namespace fields {

std::array<std::string_view, 5> enum_names(Names, analysis::StopCause) {
  return {"fixed_runs", "precision", "verdict", "run_limit", "time_limit"};
}

std::array<std::string_view, 4> enum_names(Names, analysis::Verdict) {
  return {"slower", "faster", "same", "inconclusive"};
}

std::array<std::string_view, 3> enum_names(Names, analysis::GateStatus) {
  return {"none", "passed", "failed"};
}

void list_fields(Fields& field, analysis::CounterSummary& counter) {
  field("median", counter.median);
  field("coverage", counter.coverage);
}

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
  field("process_ns", summary.process_ns);
  field("user_ns", summary.user_ns);
  field("system_ns", summary.system_ns);
  field("max_rss_bytes", summary.max_rss_bytes);
  field("minor_faults", summary.minor_faults);
  field("major_faults", summary.major_faults);
  field("voluntary_switches", summary.voluntary_switches);
  field("involuntary_switches", summary.involuntary_switches);
  field("cycles", summary.cycles);
  field("instructions", summary.instructions);
}

void list_fields(Fields& field, analysis::RunColumns& runs) {
  field("process_ns", runs.process_ns);
  field("user_ns", runs.user_ns);
  field("system_ns", runs.system_ns);
  field("max_rss_bytes", runs.max_rss_bytes);
}

void list_fields(Fields& field, analysis::SideResult& side) {
  field("summary", side.summary);
  field("build", side.build);
  field("samples_ns", side.samples_ns);
  field("warmups_ns", side.warmups_ns);
  field("outliers", side.outliers);
  field("runs", side.runs);
}

void list_fields(Fields& field, analysis::PairedRatio& ratio) {
  field("ratio", ratio.ratio);
  field("ci_low", ratio.ci_low);
  field("ci_high", ratio.ci_high);
  field("confidence", ratio.confidence);
  field("verdict", ratio.verdict);
}

void list_fields(Fields& field, analysis::Comparison& comparison) {
  field("label", comparison.label);
  list_fields(field, comparison.time);
  field("cpu_time", comparison.cpu_time);
  field("max_rss", comparison.max_rss);
  field("instructions", comparison.instructions);
  field("baseline", comparison.baseline);
  field("baseline_first", comparison.baseline_first);
}

void list_fields(Fields& field, analysis::GateResult& gate) {
  field("status", gate.status);
  field("max_regression_percent", gate.max_regression_percent);
  field("max_median_ns", gate.max_median_ns);
  field("missing_baseline", gate.missing_baseline);
  field("findings", gate.findings);
}

void list_fields(Fields& field, analysis::InvocationFacts& invocation) {
  field("id", invocation.id);
  field("arguments", invocation.arguments);
  field("expected_exit", invocation.expected_exit);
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
  for (const auto* column : {&side.samples_ns, &side.runs.user_ns, &side.runs.system_ns}) {
    if (runs == 0 || column->size() != runs)
      fail("it counts {} runs, and lists values for {}", runs, column->size());
  }
}

}  // namespace

std::string bench_json_text(const analysis::BenchResult& result) {
  Json json{{"format", kBenchFormat}};
  json.update(fields::Fields::write(result));
  return dump_json(json) + "\n";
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
    comparison = fields::Fields::write(result.comparison->time);
    comparison["label"] = result.comparison->label;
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
          {"max_rss_bytes", summary.max_rss_bytes},
          {"comparison", comparison},
          {"gate", fields::Fields::write(result.gate.status)}};
}

std::string_view verdict_name(analysis::Verdict verdict) {
  return enum_names(fields::Names{}, verdict).at(static_cast<std::size_t>(verdict));
}

}  // namespace cppbench::report
