#include "workflow/profile.h"

#include <algorithm>

#include "analysis/profile_diff.h"
#include "report/cases/cases_text.h"
#include "report/profile_text.h"
#include "report/summary.h"
#include "support/console.h"
#include "support/text.h"
#include "workflow/passes/session.h"
#include "workflow/timing.h"

namespace cppbench::workflow {
namespace {

// With more cases the terminal gets a line for each, and the cases share the time for sampling.
constexpr std::size_t kMostCasesInFull = 3;

// perf takes enough samples in this time for shares within five points.
constexpr double kLeastSamplingSeconds = 0.3;

std::string hottest_function_line(const analysis::Profile& profile) {
  const std::vector<analysis::OwnCost> costs = analysis::own_costs(profile);
  const auto hottest =
      std::max_element(costs.begin(), costs.end(), [](auto& a, auto& b) { return a.own < b.own; });
  if (hottest == costs.end() || hottest->own.value_or(0) <= 0)
    return printable(profile.name) + ": no samples\n";
  return fmt::format("{}: {:.0f}% in {}\n", printable(profile.name), 100 * *hottest->own / profile.total,
                     printable(profile.functions[hottest - costs.begin()].function.name));
}

std::string why_profile_failed(const analysis::Profile& profile) {
  std::vector<std::string> reasons;
  for (const format::PassRow& row : format::kProfilePasses) {
    const analysis::PassOutcome& outcome = profile.passes.at(row.name);
    if (outcome.status == analysis::PassOutcome::Status::failed)
      reasons.push_back(fmt::format("the {} pass failed: {}", row.name, outcome.reason));
  }
  return reasons.empty() ? "the passes found nothing" : reasons.front();
}

/// One profile, of the whole program or of a case.
struct ProfileJob {
  const analysis::BenchResult* timing = nullptr;  // missing if the program failed its plain runs
  std::optional<CaseFocus> focus;
  std::size_t among = 1;  // cases that are profiled
  std::optional<std::string> failure;
  std::string json;
};

/// Takes the profile, commits the update and prints. A failure is stored, and left in the job.
void take_profile(Workbench& workbench, Timing& timing, ProfileJob& job, store::Update& update,
                  const Presentation& presentation) {
  std::optional<PlainRuns> plain;
  if (job.timing != nullptr) plain = plain_runs_of(job.timing->candidate);
  if (plain && timing.is_reused()) plain->earlier_time = job.timing->time;
  PassSession session(workbench, project::Side::candidate, workbench.benchmark().profile, plain, job.focus,
                      update);
  const bool is_in_full = job.among <= kMostCasesInFull;
  if (double& seconds = session.sampling_seconds(); !is_in_full)
    seconds = std::min(seconds, std::max(seconds * kMostCasesInFull / static_cast<double>(job.among),
                                         kLeastSamplingSeconds));
  session.run_all();
  const store::Subject subject = timing.subject();
  const analysis::Profile profile = session.finish(subject);
  if (presentation.json) job.json = session.draft().json_text();

  const std::optional<Warning> refusal = update.offer_profile(profile, session.draft(), subject);
  if (!job.failure && (profile.has_failed() || refusal)) job.failure = why_profile_failed(profile);
  update.clear_profile_failure();
  if (job.failure) update.put_failure(store::CommandKind::profile, *job.failure);
  // Storing fails on a full disk, and what the passes said of that should be seen first.
  presentation.say(is_in_full ? report::profile_text(profile, console::width()) + session.timeline().text +
                                    report::profile_caveats_text(profile)
                              : hottest_function_line(profile));
  if (refusal) console::warning(*refusal);
  update.commit();
}

/// Returns the failure of the first case that had one.
std::optional<std::string> profile_cases(Workbench& workbench, Timing& timing,
                                         const Presentation& presentation) {
  std::optional<std::string> failure;
  std::vector<std::string> profiles;
  const analysis::Suite& suite = *timing.outcome().suite;
  for (const analysis::CaseResult& one : suite.cases) {
    if (!one.result && one.status != analysis::CaseStatus::failed) continue;
    ProfileJob job{.timing = one.result ? &*one.result : nullptr,
                   .focus = timing.cases().focus_on(one.name, project::Side::candidate),
                   .among = suite.count(analysis::CaseStatus::measured)};
    if (!one.result) job.failure = one.message;
    // A process that fails can be profiled up to that point, but a loop has no iteration to show.
    if (timing.cases().has_iterations() && !job.focus) {
      if (!failure) failure = one.name + ": " + job.failure.value_or("it no longer runs");
      continue;
    }
    console::status("Profiling " + printable(one.name));
    workbench.select(one.combination);
    store::Update update(store::case_destination(workbench.destination(), one.name));
    take_profile(workbench, timing, job, update, presentation);
    if (job.among <= kMostCasesInFull)
      presentation.say(
          fmt::format("\nReport of {}: {}\n", printable(one.name),
                      printable(store::ReportFolder(update.destination().folder).page().string())));
    if (job.failure && !failure) failure = one.name + ": " + *job.failure;
    profiles.push_back(std::move(job.json));
  }
  if (presentation.json) console::print("[" + join(profiles, ",") + "]\n");
  return failure;
}

}  // namespace

void profile_benchmark(project::Project& project, const project::Benchmark& benchmark,
                       const Presentation& presentation) {
  Workbench workbench(project, benchmark);
  workbench.release_tree_if_remote();
  store::Update update(workbench.destination());

  Timing timing(workbench);
  ProfileJob job;
  try {
    if (!timing.reuse(update)) {
      timing.measure(std::nullopt);
      timing.put_into(update, store::CommandKind::profile);
      for (const analysis::BenchResult* result : timing.outcome().results())
        for (const Warning& warning : result->warnings) console::warning(warning);
    }
  } catch (const RunFailed& error) {
    job.failure = error.what();  // a program that crashes is still profiled up to that point
  }

  if (timing.outcome().suite) {
    job.failure = profile_cases(workbench, timing, presentation);
    update.clear_profile_failure();
    if (job.failure) update.put_failure(store::CommandKind::profile, *job.failure);
    update.commit();
  } else {
    if (timing.outcome().whole) job.timing = &*timing.outcome().whole;
    take_profile(workbench, timing, job, update, presentation);
    console::print(job.json);
  }
  const store::ReportFolder folder(update.destination().folder);
  presentation.say(fmt::format("\nReport: {}\n", printable(folder.page().string())));
  report::append_step_summary(folder.summary());
  if (job.failure) throw StoredFailure(*job.failure);
}

}  // namespace cppbench::workflow
