#include "report/combined_summary.h"

#include <algorithm>

#include "report/bench/bench_json.h"
#include "report/bench/phrases.h"
#include "report/cases/cases_text.h"
#include "report/summary.h"
#include "support/text.h"
#include "support/timestamps.h"

namespace cppbench::report {
namespace {

// Enough to show a pattern, and few enough to stay under a CI page's size limit.
constexpr std::size_t kCasesExplained = 5;

struct TimingCells {
  std::string median;
  std::string change;
  std::string verdict;
};

TimingCells timing_cells(const Outcome& outcome) {
  if (outcome.standing.timing.failure) return {.verdict = "could not run"};
  if (!outcome.is_current()) return {.verdict = outcome.has_timing() ? "out of date" : "not timed"};
  if (outcome.suite)
    return {counted_noun(outcome.suite->cases.size(), "case"), "", changes_phrase(*outcome.suite)};
  const analysis::BenchResult& result = *outcome.whole;
  const analysis::RunSummary& summary = result.candidate.summary;
  if (const auto& comparison = result.comparison)
    return {median_phrase(summary), change_phrase(comparison->time()), verdict_phrase(comparison->time())};
  return {median_phrase(summary), "",
          result.gate.missing_baseline ? "no baseline"
          : summary.stable             ? ""
                                       : "not stable"};
}

std::string gate_cell(const Outcome& outcome) {
  if (outcome.standing.timing.failure) return "❌ failed";
  if (!outcome.failed() && !outcome.is_current()) return "";
  const analysis::GateResult& gate = outcome.gate();
  const std::string undecided = "undecided: " + gate.undecided_cause.value_or("too few runs");
  if (gate.undecided && gate.failed_metrics.empty())
    return outcome.failed() ? "❌ failed, " + undecided : undecided;
  if (outcome.failed()) return "❌ failed" + failed_metrics_phrase(gate);
  return gate.status == analysis::GateStatus::none ? "" : "passed";
}

std::vector<std::string> combined_row(const Outcome& outcome) {
  std::vector<std::string> machines;
  project::BuildFacts build;
  for (const analysis::BenchResult* result : outcome.results()) {
    const std::string machine = machine_phrase(result->machine);
    if (std::find(machines.begin(), machines.end(), machine) == machines.end()) machines.push_back(machine);
    if (build.compiler.empty()) build = result->candidate.build;
  }
  const auto& failure = outcome.standing.timing.failure;
  const TimingCells cells = timing_cells(outcome);
  return {outcome.label,
          join(machines, "; "),
          build.compiler,
          failure ? "" : build.commit.value_or("").substr(0, 10),
          readable_timestamp(failure ? failure->time : outcome.time()),
          cells.median,
          cells.change,
          cells.verdict,
          gate_cell(outcome)};
}

std::string suite_details(const Outcome& outcome, const Explain& explain) {
  std::string text = cases_for_markdown(*outcome.suite);
  std::size_t explained = 0;
  for (const analysis::CaseResult& one : outcome.suite->cases) {
    if (one.result && one.failed() && explained++ < kCasesExplained)
      text += explain(outcome.folder / one.folder);
  }
  return text;
}

std::string outcome_details(const Outcome& outcome, const Explain& explain) {
  const Standing& standing = outcome.standing;
  std::string failures =
      standing.timing.failure ? failure_markdown(outcome.label, *standing.timing.failure) : "";
  if (standing.profile.failure)
    failures += failure_markdown("The profile of " + outcome.label, *standing.profile.failure);
  if (standing.timing.failure || !outcome.has_timing()) return failures;

  std::string notes = markdown_bullets(notices_about(standing.timing, "timing", outcome.time()));
  const bool has_findings = outcome.is_current() || outcome.gate_failed();
  if (has_findings && outcome.suite) notes += suite_details(outcome, explain);
  if (has_findings && outcome.whole) {
    notes +=
        markdown_bullets(outcome.whole->gate.findings) + markdown_bullets(bench_warnings(*outcome.whole));
    if (outcome.gate_failed()) notes += explain(outcome.folder);
  }
  if (notes.empty()) return failures;
  const std::string place = outcome.whole ? " on " + outcome.whole->machine.name : "";
  return fmt::format("{}### {}\n\n{}", failures, markdown_text(outcome.label + place), notes);
}

}  // namespace

std::string combined_summary(const std::vector<Outcome>& outcomes, const Explain& explain) {
  Grid grid{.columns = {{"benchmark", Grid::Kind::code},
                        {"machine"},
                        {"compiler"},
                        {"commit"},
                        {"measured"},
                        {"median", Grid::Kind::number},
                        {"change", Grid::Kind::number},
                        {"verdict"},
                        {"gate"}}};
  std::string details;
  std::size_t failed = 0;
  std::size_t outdated = 0;
  std::size_t undecided = 0;
  for (const Outcome& outcome : outcomes) {
    grid.rows.push_back(combined_row(outcome));
    details += outcome_details(outcome, explain);
    failed += outcome.failed() ? 1 : 0;
    undecided += !outcome.failed() && outcome.is_current() && outcome.gate().undecided ? 1 : 0;
    outdated += outcome.standing.timing.outdated && !outcome.standing.timing.failure ? 1 : 0;
  }
  return fmt::format("## Benchmarks: {} of {} failed a gate{}{}\n\n{}{}", failed, outcomes.size(),
                     undecided > 0 ? fmt::format(", {} undecided", undecided) : "",
                     outdated > 0 ? fmt::format(", {} out of date", outdated) : "", grid_for_markdown(grid),
                     details);
}

}  // namespace cppbench::report
