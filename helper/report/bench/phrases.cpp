#include "report/bench/phrases.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/bench/statistics.h"
#include "report/bench/bench_json.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

using analysis::BenchResult;
using analysis::RunSummary;

std::string signed_percent(double ratio) { return fmt::format("{:+.1f}%", 100 * (ratio - 1)); }

// A percentage is hard to read from twice the time on.
constexpr double kLeastFactor = 2;

std::string factor_or_percent(double ratio, bool as_factor) {
  if (std::isinf(ratio)) return "∞";
  if (!as_factor) return signed_percent(ratio);
  return fmt::format("{:.{}f}×", ratio, ratio < 10 ? 2 : 1);
}

std::string interval_title(double confidence) { return fmt::format("{:.4g}% interval", 100 * confidence); }

std::string median_fact(const BenchResult& result) {
  const RunSummary& summary = result.candidate.summary;
  std::string text = format_duration(summary.median_ns);
  text += result.per_iteration              ? " an iteration"
          : !result.invocation.load.empty() ? " of the server's, under load"
          : result.narrowed                 ? " between CPPBENCH_START and CPPBENCH_STOP"
                                            : " in main()";
  if (!summary.ci_low_ns || !summary.ci_high_ns) return text;
  return fmt::format("{}, {} {} to {}", text, interval_title(summary.ci_confidence),
                     format_duration(*summary.ci_low_ns), format_duration(*summary.ci_high_ns));
}

std::string mean_fact(const RunSummary& summary) {
  std::string text = format_duration(summary.mean_ns);
  if (summary.stddev_ns) text += ", standard deviation " + format_duration(*summary.stddev_ns);
  if (summary.relative_standard_error)
    text += fmt::format(", relative standard error {:.2f}%", 100 * *summary.relative_standard_error);
  return text;
}

std::string runs_fact(const analysis::SideResult& side) {
  std::string text = fmt::format("{} after {}, {}", format_count(side.summary.runs),
                                 counted_noun(side.warmups_ns.size(), "warm-up"),
                                 counted_noun(side.outliers.size(), "outlier"));
  if (side.summary.drift) text += ", drift " + signed_percent(1 + *side.summary.drift);
  return text;
}

std::string metric_words(const analysis::MetricValues& entry) {
  const auto spell = [&](double value) { return analysis::format_value(value, entry.metric.unit); };
  std::string text = entry.metric.wording.empty()
                         ? spell(entry.typical)
                         : replaced(replaced(entry.metric.wording, "{title}", entry.metric.title), "{}",
                                    spell(entry.typical));
  if (entry.metric.wording.empty() && entry.ci_low != entry.ci_high)
    text += fmt::format(", interval {} to {}", spell(*entry.ci_low), spell(*entry.ci_high));
  if (entry.coverage < 1) text += fmt::format(" (counted {:.0f}% of the time)", 100 * entry.coverage);
  return text;
}

void add_metric_facts(const analysis::SideResult& side, std::vector<LabelledFact>& facts) {
  const auto add = [&](const analysis::Metric& metric, const std::string& words) {
    if (!metric.line.empty() && facts.back().label == metric.line) {
      facts.back().text += ", " + words;
    } else {
      facts.push_back({metric.line.empty() ? metric.title : metric.line, words});
    }
  };
  const bool is_whole_process = side.find(analysis::kProcessTime) != nullptr;
  for (const analysis::Metric& metric : analysis::standard_metrics()) {
    if (metric.line.empty()) continue;
    if (const analysis::MetricValues* entry = side.find(metric.name)) {
      if (!entry->metric.line.empty()) add(metric, metric_words(*entry));
    } else if (is_whole_process && metric.unit == analysis::Unit::number) {
      add(metric, metric.title + " unavailable");
    }
  }
  for (const analysis::MetricValues& entry : std::span(side.metrics).subspan(1))
    if (entry.metric.line.empty()) add(entry.metric, metric_words(entry));
}

std::string build_phrase(const project::BuildFacts& build) {
  std::string text = fmt::format("{}, {}", build.configuration, build.compiler);
  if (!build.flags.empty()) text += ", " + build.flags;
  if (build.commit) text += ", commit " + build.commit->substr(0, 10);
  return build.uncommitted_changes ? text + " with uncommitted changes" : text;
}

}  // namespace

std::string verdict_phrase(const analysis::PairedRatio& ratio) {
  const bool changed =
      ratio.verdict == analysis::Verdict::slower || ratio.verdict == analysis::Verdict::faster;
  if (ratio.metric == analysis::kTime || !changed) return std::string(verdict_name(ratio.verdict));
  const bool is_worse = ratio.verdict == analysis::Verdict::slower;
  const bool grew = ratio.ratio > 1;
  if (is_worse == grew) return grew ? "more" : "less";
  return is_worse ? "worse" : "better";
}

std::string median_phrase(const RunSummary& summary) {
  std::string text = format_duration(summary.median_ns);
  if (summary.runs < analysis::fewest_for_interval(analysis::kMedianErrorRate)) return text;
  const analysis::MedianInterval interval{.median = summary.median_ns,
                                          .low = summary.ci_low_ns.value_or(summary.median_ns),
                                          .high = summary.ci_high_ns.value_or(summary.median_ns)};
  const double radius = 100 * interval.relative_radius();
  return fmt::format("{} ± {:.{}f}%", text, radius, radius < 0.1 ? 2 : 1);
}

std::string ratio_phrase(double ratio) { return factor_or_percent(ratio, ratio >= kLeastFactor); }

std::string change_phrase(const analysis::PairedRatio& ratio) {
  if (std::isinf(ratio.ratio)) return "from zero";
  const auto spell = [&](double value) { return factor_or_percent(value, ratio.ratio >= kLeastFactor); };
  if (!ratio.ci_low || !ratio.ci_high) return spell(ratio.ratio);
  return fmt::format("{} ({} to {})", spell(ratio.ratio), spell(*ratio.ci_low), spell(*ratio.ci_high));
}

std::string machine_phrase(const device::Machine& machine) {
  std::vector<std::string> parts{machine.name, machine.cpu, counted_noun(machine.cores.size(), "core"),
                                 machine.system + " " + machine.architecture};
  if (machine.temperature_celsius) parts.push_back(fmt::format("{:.0f} °C", *machine.temperature_celsius));
  if (machine.emulated) parts.emplace_back("emulated");
  if (machine.throttled) parts.emplace_back("throttled");
  std::erase(parts, "");
  return join(parts, ", ");
}

std::string headline_phrase(const BenchResult& result) {
  const RunSummary& summary = result.candidate.summary;
  std::string text = median_phrase(summary);
  if (const auto& comparison = result.comparison) {
    text = fmt::format("{}, {} against {}; {}", verdict_name(comparison->time().verdict),
                       change_phrase(comparison->time()), comparison->label, text);
  } else {
    text +=
        fmt::format(", {}, {}", counted_noun(summary.runs, "run"), summary.stable ? "stable" : "not stable");
  }
  if (result.machine.emulated) text += ", emulated";
  if (result.gate.missing_baseline) text += "; no baseline, it is new since " + *result.gate.missing_baseline;
  return text + gate_phrase(result.gate);
}

std::string failed_metrics_phrase(const analysis::GateResult& gate) {
  const std::vector<std::string>& failed = gate.failed_metrics;
  return failed.empty() || failed == std::vector<std::string>{analysis::kTime} ? ""
                                                                               : " on " + join(failed, ", ");
}

std::string gate_phrase(const analysis::GateResult& gate) {
  const bool has_failed = gate.status == analysis::GateStatus::failed;
  if (gate.undecided && gate.failed_metrics.empty())
    return fmt::format("; gate {}undecided: {}", has_failed ? "FAILED, " : "",
                       gate.undecided_cause.value_or("too few runs"));
  if (!has_failed) return gate.status == analysis::GateStatus::passed ? "; gate passed" : "";
  return "; gate FAILED" + failed_metrics_phrase(gate);
}

std::vector<LabelledFact> statistics_facts(const BenchResult& result) {
  const RunSummary& summary = result.candidate.summary;
  std::vector<LabelledFact> facts{
      {"median", median_fact(result)},
      {"mean", mean_fact(summary)},
      {"range", fmt::format("min {}, p90 {}, p95 {}, p99 {}, max {}", format_duration(summary.min_ns),
                            format_duration(summary.p90_ns), format_duration(summary.p95_ns),
                            format_duration(summary.p99_ns), format_duration(summary.max_ns))},
      {"runs", runs_fact(result.candidate)}};
  if (summary.unstable_reason) facts.push_back({"not stable", *summary.unstable_reason});
  add_metric_facts(result.candidate, facts);
  return facts;
}

std::vector<LabelledFact> setting_facts(const BenchResult& result) {
  std::vector<LabelledFact> facts{{"build", build_phrase(result.candidate.build)}};
  if (result.comparison) facts.push_back({"baseline", build_phrase(result.comparison->baseline.build)});
  if (result.comparison && result.comparison->layouts > 1)
    facts.push_back({"layouts", fmt::format("each side was linked in {}", result.comparison->layouts)});
  facts.push_back({"machine", machine_phrase(result.machine)});
  std::vector<std::string> stages;
  stages.reserve(result.stages.size());
  for (const StageTime& stage : result.stages)
    stages.push_back(fmt::format("{} {}", stage.name, format_duration(stage.seconds * 1e9)));
  facts.push_back({"stages", join(stages, ", ")});
  return facts;
}

Grid comparison_grid(const BenchResult& result) {
  if (!result.comparison) return {};
  const analysis::Comparison& comparison = *result.comparison;
  const analysis::PairedRatio& time = comparison.time();
  const std::string interval = time.ci_low ? " (" + interval_title(time.confidence) + ")" : "";
  Grid grid{.columns = {{counted_noun(result.candidate.summary.runs, "pair")},
                        {"baseline", Grid::Kind::number},
                        {"candidate", Grid::Kind::number},
                        {"change" + interval, Grid::Kind::number},
                        {"verdict"}}};
  for (const analysis::PairedRatio& ratio : comparison.ratios) {
    const analysis::MetricValues* before = comparison.baseline.find(ratio.metric);
    const analysis::MetricValues* after = result.candidate.find(ratio.metric);
    if (before == nullptr || after == nullptr) continue;
    grid.rows.push_back({after->metric.title, analysis::format_value(before->typical, after->metric.unit),
                         analysis::format_value(after->typical, after->metric.unit), change_phrase(ratio),
                         verdict_phrase(ratio)});
  }
  return grid;
}

Warnings bench_warnings(const BenchResult& result) {
  Warnings warnings = result.warnings;
  add_warnings(warnings, result.candidate.build.warnings);
  if (result.comparison) add_warnings(warnings, result.comparison->baseline.build.warnings);
  add_warnings(warnings, result.machine.warnings);
  return warnings;
}

}  // namespace cppbench::report
