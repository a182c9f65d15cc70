#include "workflow/explain.h"

#include "analysis/profile_diff.h"
#include "report/bench/diff_report.h"
#include "report/bench/hot_spots.h"
#include "report/cases/case_tables.h"
#include "report/heap/heap_grids.h"
#include "report/profile_text.h"
#include "support/console.h"
#include "support/interrupt.h"
#include "support/text.h"
#include "support/warnings/timing.h"
#include "workflow/explain_turns.h"
#include "workflow/passes/session.h"

namespace cppbench::workflow {
namespace {

// A change that slows hundreds of cases has one cause, and the worst few show it.
constexpr std::size_t kMostCasesExplained = 10;

bool has_regressed(const analysis::BenchResult& result, const std::string& metric) {
  const analysis::PairedRatio* ratio = result.comparison ? result.comparison->find(metric) : nullptr;
  const bool has_budget = metric == analysis::kTime || metric == analysis::kAllocationCount;
  return ratio != nullptr &&
         (!has_budget || 100 * (ratio->ci_low.value_or(1) - 1) > result.gate.max_regression_percent);
}

/// Nothing if it was only a budget that failed.
std::optional<std::string> regressed_metric(const analysis::BenchResult& result) {
  for (const std::string& metric : result.gate.failed_metrics) {
    if (has_regressed(result, metric)) return metric;
  }
  return std::nullopt;
}

bool has_failed(const analysis::BenchResult& result, std::string_view metric) {
  return std::ranges::count(result.gate.failed_metrics, metric) > 0;
}

/// The passes that bear on the metrics that failed.
project::PassSet passes_to_explain(const analysis::BenchResult& result) {
  const bool is_of_allocations = has_failed(result, analysis::kAllocationCount);
  if (is_of_allocations && result.gate.failed_metrics.size() == 1) return {format::Pass::heap};
  project::PassSet passes{format::Pass::samples, format::Pass::counts};
  if (is_of_allocations || has_failed(result, analysis::kPeakMemory)) passes.insert(format::Pass::heap);
  return passes;
}

/// Empty unless there are more than MAX_ALLOCATIONS.
std::string excess_allocations_text(const analysis::BenchResult& result, const analysis::Profile& profile) {
  const std::optional<double> budget = result.gate.max_allocations;
  if (!budget || !profile.heap || result.candidate.typical(analysis::kAllocationCount) <= budget) return "";
  return console::styled(console::Style::bold, "Where " + printable(result.name) + " allocates") + "\n\n" +
         printable_lines(report::allocating_stacks_text(profile)) + "\n";
}

void explain_result(Workbench& workbench, Timing& timing, const analysis::BenchResult& result,
                    const store::Destination& destination, std::size_t among,
                    const Presentation& presentation) {
  project::ProfilePlan plan = workbench.benchmark().profile;
  plan.passes = passes_to_explain(result);
  plan.event.clear();
  const bool is_sampled = plan.passes.contains(format::Pass::samples);
  store::Update update(destination);
  const auto session_of = [&](project::Side side, const analysis::SideResult& runs) {
    return PassSession(workbench, side, plan, plain_runs_of(runs), timing.cases().focus_on(result.name, side),
                       update);
  };
  PassSession candidate = session_of(project::Side::candidate, result.candidate);
  candidate.share_time_among(among);
  const std::optional<std::string> metric = regressed_metric(result);
  if (!metric) {
    candidate.run_all();
    const analysis::Profile profile = candidate.finish(timing.subject());
    update.offer_profile(profile, candidate.draft(), timing.subject());
    update.commit();
    if (is_sampled) {
      presentation.say(
          console::styled(console::Style::bold, "Where the time goes in " + printable(result.name)) + "\n\n" +
          report::grid_for_terminal(report::hot_spot_grid(profile)) + "\n");
    }
    return presentation.say(excess_allocations_text(result, profile) + report::profile_caveats_text(profile));
  }

  // Samples and the heap need no further build, so what they show is said before the wait for the counts.
  PassSession baseline = session_of(project::Side::baseline, result.comparison->baseline);
  baseline.share_time_among(among);
  analysis::ProfileDiff diff;
  try {
    if (is_sampled) diff = compare_in_turns({&candidate, &baseline}, result, *metric);
  } catch (const Error& error) {
    console::warning(warnings::kNotExplained(error.what()));
  }
  if (plan.passes.contains(format::Pass::heap)) {
    candidate.run(format::Pass::heap);
    baseline.run(format::Pass::heap);
    analysis::add_heap_changes(baseline.joined(), candidate.joined(), diff);
  }
  diff.before.label = result.comparison->label;
  diff.after.label = result.name;
  presentation.say(report::diff_for_terminal(diff, is_sampled));
  for (PassSession* side : {&candidate, &baseline}) {
    if (!is_sampled) break;
    if (!side->evidence().sampled) side->run(format::Pass::samples);
    side->run(format::Pass::counts);
  }

  const store::Subject subject = timing.subject();
  const analysis::Profile after = candidate.finish(subject);
  const analysis::Profile before = baseline.finish(subject);
  const analysis::ProfileDiff counted = analysis::diff_profiles(before, after);
  diff.calls_compared = counted.calls_compared;
  diff.calls = counted.calls;
  update.offer_profile(after, candidate.draft(), subject);
  update.put_explanation(diff, baseline.draft());
  update.commit();
  presentation.say((is_sampled ? report::call_changes_for_terminal(diff) : "") +
                   excess_allocations_text(result, after) + report::side_caveats_text("candidate", after) +
                   report::side_caveats_text("baseline", before));
}

/// Those that failed, the worst first, and the largest of each series whose exponent is too high.
report::CaseList cases_to_explain(const analysis::Suite& suite) {
  report::CaseList cases = report::sort_cases(suite).notable;
  std::erase_if(cases, [](const analysis::CaseResult* one) {
    return !one->result || one->result->gate.failed_metrics.empty();
  });
  for (const analysis::CaseScaling& scaling : suite.scaling) {
    if (!suite.max_exponent || !scaling.fit.exceeds(*suite.max_exponent)) continue;
    for (const analysis::CaseResult& one : suite.cases)
      if (one.name == scaling.cases.back() && !one.failed()) cases.push_back(&one);
  }
  cases.resize(std::min(cases.size(), kMostCasesExplained));
  return cases;
}

}  // namespace

void explain_failed_gate(Workbench& workbench, Timing& timing, const Presentation& presentation) {
  const report::Outcome& outcome = timing.outcome();
  try {
    if (outcome.whole) {
      if (outcome.whole->gate.failed_metrics.empty()) return;  // it was undecided
      console::status("Profiling, to say why the gate failed");
      return explain_result(workbench, timing, *outcome.whole, workbench.destination(), 1, presentation);
    }
    const report::CaseList cases = cases_to_explain(*outcome.suite);
    for (const analysis::CaseResult* one : cases) {
      console::status(fmt::format("Profiling {}, to say why the gate failed", one->name));
      workbench.select(one->combination);
      explain_result(workbench, timing, *one->result,
                     store::case_destination(workbench.destination(), one->name), cases.size(), presentation);
    }
  } catch (const std::exception& error) {
    throw_if_interrupted();
    console::warning(warnings::kNotExplained(error.what()));
  }
}

}  // namespace cppbench::workflow
