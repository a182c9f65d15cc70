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

std::string rounded_count(double count) { return format_count(std::llround(std::max(count, 0.0))); }

std::string signed_percent(double ratio) { return fmt::format("{:+.1f}%", 100 * (ratio - 1)); }

// A percentage is hard to read from twice the time on.
std::string factor_or_percent(double ratio, bool as_factor) {
  if (!as_factor) return signed_percent(ratio);
  return fmt::format("{:.{}f}×", ratio, ratio < 10 ? 2 : 1);
}

std::string interval_title(double confidence) { return fmt::format("{:.4g}% interval", 100 * confidence); }

std::string median_fact(const BenchResult& result) {
  const RunSummary& summary = result.candidate.summary;
  std::string text = format_duration(summary.median_ns);
  text += result.narrowed ? " between CPPBENCH_START and CPPBENCH_STOP" : " in main()";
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

std::string counter_phrase(const std::optional<analysis::CounterSummary>& counter, std::string_view name) {
  if (!counter) return fmt::format("{} unavailable", name);
  const std::string text = fmt::format("{} {}", rounded_count(counter->median), name);
  return counter->coverage < 1
             ? fmt::format("{} (counted {:.0f}% of the time)", text, 100 * counter->coverage)
             : text;
}

double median_cpu_time(const analysis::RunColumns& runs) {
  std::vector<double> times(runs.user_ns.begin(), runs.user_ns.end());
  for (std::size_t i = 0; i < times.size(); ++i) times[i] += static_cast<double>(runs.system_ns[i]);
  return analysis::median_of(std::move(times));
}

std::string amount_verdict(analysis::Verdict verdict) {
  if (verdict == analysis::Verdict::slower) return "more";
  return verdict == analysis::Verdict::faster ? "less" : std::string(verdict_name(verdict));
}

}  // namespace

std::string median_phrase(const RunSummary& summary) {
  std::string text = format_duration(summary.median_ns);
  if (summary.runs < analysis::fewest_for_interval(analysis::kMedianErrorRate)) return text;
  const analysis::MedianInterval interval{.median = summary.median_ns,
                                          .low = summary.ci_low_ns.value_or(summary.median_ns),
                                          .high = summary.ci_high_ns.value_or(summary.median_ns)};
  const double radius = 100 * interval.relative_radius();
  return fmt::format("{} ± {:.{}f}%", text, radius, radius < 0.1 ? 2 : 1);
}

std::string change_phrase(const analysis::PairedRatio& ratio) {
  const auto spell = [&](double value) { return factor_or_percent(value, ratio.ratio >= 2); };
  if (!ratio.ci_low || !ratio.ci_high) return spell(ratio.ratio);
  return fmt::format("{} ({} to {})", spell(ratio.ratio), spell(*ratio.ci_low), spell(*ratio.ci_high));
}

std::string build_phrase(const project::BuildFacts& build) {
  std::string text = fmt::format("{}, {}", build.configuration, build.compiler);
  if (!build.flags.empty()) text += ", " + build.flags;
  if (build.commit) text += ", commit " + build.commit->substr(0, 10);
  return build.uncommitted_changes ? text + " with uncommitted changes" : text;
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
    text = fmt::format("{}, {} against {}; {}", verdict_name(comparison->time.verdict),
                       change_phrase(comparison->time), comparison->label, text);
  } else {
    text +=
        fmt::format(", {}, {}", counted_noun(summary.runs, "run"), summary.stable ? "stable" : "not stable");
  }
  if (result.machine.emulated) text += ", emulated";
  if (result.gate.missing_baseline) text += "; no baseline, it is new since " + *result.gate.missing_baseline;
  if (result.gate.status == analysis::GateStatus::none) return text;
  return text + (result.gate.status == analysis::GateStatus::failed ? "; gate FAILED" : "; gate passed");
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
  facts.push_back(
      {"process",
       fmt::format("{} from start to exit, user {}, system {}", format_duration(summary.process_ns),
                   format_duration(summary.user_ns), format_duration(summary.system_ns))});
  facts.push_back(
      {"memory", fmt::format("peak {}, {} minor and {} major page faults",
                             format_bytes(static_cast<double>(summary.max_rss_bytes)),
                             rounded_count(summary.minor_faults), rounded_count(summary.major_faults))});
  facts.push_back(
      {"switches", fmt::format("{} voluntary, {} involuntary", rounded_count(summary.voluntary_switches),
                               rounded_count(summary.involuntary_switches))});
  facts.push_back({"counters", counter_phrase(summary.cycles, "cycles") + ", " +
                                   counter_phrase(summary.instructions, "instructions")});
  return facts;
}

std::vector<LabelledFact> setting_facts(const BenchResult& result) {
  std::vector<LabelledFact> facts{{"build", build_phrase(result.candidate.build)}};
  if (result.comparison) facts.push_back({"baseline", build_phrase(result.comparison->baseline.build)});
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
  const RunSummary& before = comparison.baseline.summary;
  const RunSummary& after = result.candidate.summary;
  const std::string interval =
      comparison.time.ci_low ? " (" + interval_title(comparison.time.confidence) + ")" : "";
  Grid grid{.columns = {{counted_noun(after.runs, "pair")},
                        {"baseline", Grid::Kind::number},
                        {"candidate", Grid::Kind::number},
                        {"change" + interval, Grid::Kind::number},
                        {"verdict"}},
            .rows = {{"time", format_duration(before.median_ns), format_duration(after.median_ns),
                      change_phrase(comparison.time), std::string(verdict_name(comparison.time.verdict))}}};
  const auto add = [&](const char* name, const auto& ratio, std::string baseline, std::string candidate) {
    if (!ratio) return;
    grid.rows.push_back({name, std::move(baseline), std::move(candidate), change_phrase(*ratio),
                         amount_verdict(ratio->verdict)});
  };
  add("CPU time", comparison.cpu_time, format_duration(median_cpu_time(comparison.baseline.runs)),
      format_duration(median_cpu_time(result.candidate.runs)));
  add("peak memory", comparison.max_rss, format_bytes(static_cast<double>(before.max_rss_bytes)),
      format_bytes(static_cast<double>(after.max_rss_bytes)));
  if (before.instructions && after.instructions) {
    add("instructions", comparison.instructions, rounded_count(before.instructions->median),
        rounded_count(after.instructions->median));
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
