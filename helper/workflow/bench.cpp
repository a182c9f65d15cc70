#include "workflow/bench.h"

#include <algorithm>

#include "analysis/profile_diff.h"
#include "report/bench/bench_json.h"
#include "report/bench/diff_report.h"
#include "report/bench/history.h"
#include "report/bench/hot_spots.h"
#include "report/bench/phrases.h"
#include "report/bench/terminal.h"
#include "report/profile_text.h"
#include "report/report_folder.h"
#include "report/summary.h"
#include "support/console.h"
#include "support/text.h"
#include "support/warnings/profile.h"
#include "support/warnings/timing.h"
#include "workflow/bench_measure.h"
#include "workflow/profile.h"

namespace cppbench::workflow {
namespace {

// Of the CPU time: with less of it in main() and in user mode, the profile and the runs measure different
// things.
constexpr double kShareThatProfileSees = 0.9;

void stage_bench_result(analysis::BenchResult& result, report::FolderUpdate& update) {
  if (const auto warning = report::stage_history(result, update)) result.warnings.push_back(*warning);
  write_file(update.staging() / "bench.json", report::bench_json_text(result));
  outdate_timing(update);
}

PlainRuns plain_runs(const analysis::BenchResult& result, const analysis::RunSummary& side) {
  return {side.median_ns, side.process_ns, result.invocation.id};
}

// The ratio that the two profiles' totals would have on a machine of constant speed, if the runs tell it.
std::optional<double> paired_profile_ratio(const analysis::BenchResult& result) {
  const auto profile_sees = [](const analysis::RunSummary& runs) {
    return runs.median_ns >= kShareThatProfileSees * runs.process_ns &&
           runs.user_ns >= kShareThatProfileSees * (runs.user_ns + runs.system_ns);
  };
  const analysis::Comparison& comparison = *result.comparison;
  if (!comparison.cpu_time || !profile_sees(result.candidate.summary) ||
      !profile_sees(comparison.baseline.summary))
    return std::nullopt;
  return comparison.cpu_time->ratio;
}

// Profiles both sides, or the only one, and returns what the terminal says about them.
std::string stage_explanation(Workbench& workbench, const analysis::BenchResult& result,
                              report::FolderUpdate& update) {
  project::ProfilePlan plan = workbench.benchmark().profile;
  plan.passes = {format::Pass::samples, format::Pass::counts};
  plan.event.clear();
  const analysis::Profile after = profile_side(workbench, project::Side::candidate, plan,
                                               plain_runs(result, result.candidate.summary), update);
  if (!result.comparison) {
    return console::styled(console::Style::bold, "Where the time goes") + "\n\n" +
           report::grid_for_terminal(report::hot_spot_grid(after)) + report::profile_caveats_text(after) +
           "\n";
  }
  report::FolderUpdate other(update.staging() / "baseline");
  const analysis::Profile before =
      profile_side(workbench, project::Side::baseline, plan,
                   plain_runs(result, result.comparison->baseline.summary), other);
  other.commit();

  analysis::ProfileDiff diff = analysis::diff_profiles(before, after, paired_profile_ratio(result));
  diff.before.label = result.comparison->label;
  diff.after.label = result.name;
  write_file(update.staging() / "diff.json", report::diff_json_text(diff));
  return report::diff_for_terminal(diff) + report::side_caveats_text("candidate", after) +
         report::side_caveats_text("baseline", before);
}

// The gate has failed whether or not this can say why.
void explain_failed_gate(Workbench& workbench, const analysis::BenchResult& result, const fs::path& folder) {
  try {
    console::status("Profiling, to say why the gate failed");
    report::FolderUpdate update(folder);
    const std::string explanation = stage_explanation(workbench, result, update);
    report::commit_with_reports(update);
    console::print(explanation);
  } catch (const std::exception& error) {
    console::warning(warnings::kNotExplained(error.what()));
  }
}

bool run_gate(project::Project& project, const project::Benchmark& benchmark, const BenchOptions& options) {
  Workbench workbench(project, benchmark);
  workbench.stages().begin("build");
  analysis::BenchResult result = measure_benchmark(workbench, project.baseline(benchmark));
  const fs::path folder = project.report_folder(benchmark);
  console::print(report::bench_for_terminal(result));
  {
    report::FolderUpdate update(folder);
    stage_bench_result(result, update);
    report::commit_with_reports(update);
  }
  for (const Warning& warning : report::bench_warnings(result)) console::warning(warning);

  const bool passed = result.gate.status != analysis::GateStatus::failed;
  if (!passed) explain_failed_gate(workbench, result, folder);
  console::print(fmt::format("Report: {}\n", printable((folder / "report.html").string())));
  if (options.ctest) console::print(report::bench_for_ctest(result, folder));
  report::append_step_summary(read_file(folder / "summary.md"));
  return passed;
}

bool is_same_machine(const device::Machine& a, const device::Machine& b) {
  const auto same_core = [](const auto& x, const auto& y) { return x.number == y.number; };
  return a.runner == b.runner && a.name == b.name && a.cpu == b.cpu &&
         std::equal(a.cores.begin(), a.cores.end(), b.cores.begin(), b.cores.end(), same_core);
}

// An argument may as well name an output. That one changed before the page did, which every command writes
// last.
bool names_a_changed_file(const project::Invocation& invocation, const fs::path& report) {
  std::error_code absent;
  const auto reported = fs::last_write_time(report / "report.html", absent);
  return std::any_of(invocation.arguments.begin(), invocation.arguments.end(), [&](const std::string& word) {
    const fs::path file = invocation.working_directory / word.substr(word.find('=') + 1);
    return fs::is_regular_file(file, absent) && fs::last_write_time(file, absent) > reported;
  });
}

std::optional<PlainRuns> stored_runs(Workbench& workbench, const report::FolderUpdate& update) {
  const auto file = update.find("bench.json");
  if (!file) return std::nullopt;
  analysis::BenchResult stored;
  try {
    stored = report::read_bench_json(*file);
  } catch (const Error&) {
    return std::nullopt;  // a new measurement replaces it
  }
  const project::Variant variant =
      workbench.prepare(project::Side::candidate, project::VariantKind::timed).first;
  const bool current = stored.candidate.build.id == variant.facts.id &&
                       stored.invocation.id == invocation_id(variant.invocation) &&
                       !names_a_changed_file(variant.invocation, update.folder()) &&
                       is_same_machine(stored.machine, workbench.device().describe());
  return current ? std::optional(plain_runs(stored, stored.candidate.summary)) : std::nullopt;
}

}  // namespace

bool bench_benchmark(project::Project& project, const project::Benchmark& benchmark,
                     const BenchOptions& options) {
  const fs::path note = report::error_note_of(project.report_folder(benchmark));
  try {
    const bool passed = run_gate(project, benchmark, options);
    fs::remove(note);
    return passed;
  } catch (const std::exception& error) {
    const std::string summary = report::error_summary(benchmark.name, error.what());
    report::append_step_summary(summary);
    try {
      write_file(note, summary);
    } catch (const std::exception& second) {
      console::warning(warnings::kRelayed(second.what()));
    }
    throw;
  }
}

PlainRuns stage_timing(Workbench& workbench, report::FolderUpdate& update) {
  if (auto runs = stored_runs(workbench, update)) return std::move(*runs);
  analysis::BenchResult result = measure_benchmark(workbench, std::nullopt);
  stage_bench_result(result, update);
  for (const Warning& warning : result.warnings) console::warning(warning);
  return plain_runs(result, result.candidate.summary);
}

void outdate_timing(report::FolderUpdate& update) {
  for (const char* name : {"bench.json", "diff.json", "baseline"}) update.outdate(name);
}

}  // namespace cppbench::workflow
