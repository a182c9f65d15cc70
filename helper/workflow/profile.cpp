#include "workflow/profile.h"

#include <algorithm>
#include <map>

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

/// At most `count` lines such as "62% in parse()", the hottest first.
std::vector<std::string> hot_spots(const analysis::Profile& profile, std::size_t count) {
  const std::vector<analysis::OwnCost> costs = analysis::own_costs(profile);
  std::multimap<double, std::size_t, std::greater<>> by_cost;
  for (std::size_t index = 0; index < costs.size(); ++index)
    if (costs[index].own.value_or(0) > 0) by_cost.emplace(*costs[index].own, index);
  std::vector<std::string> lines;
  for (auto hot = by_cost.begin(); hot != by_cost.end() && lines.size() < count; ++hot)
    lines.push_back(fmt::format("{:.0f}% in {}", 100 * hot->first / profile.total,
                                printable(profile.functions[hot->second].function.name)));
  return lines;
}

std::string hottest_function_line(const analysis::Profile& profile) {
  const std::vector<std::string> hottest = hot_spots(profile, 1);
  return fmt::format("{}: {}\n", printable(profile.name), hottest.empty() ? "no samples" : hottest.front());
}

/// Gives the user of a long program something to read while the other passes run.
void say_hot_spots(PassSession& session, const Presentation& presentation) {
  constexpr std::size_t kEarlyHotSpots = 5;
  if (!session.evidence().sampled) return;
  const std::vector<std::string> lines = hot_spots(session.joined(), kEarlyHotSpots);
  if (!lines.empty()) presentation.say(fmt::format("\nHot spots so far:\n  {}\n\n", join(lines, "\n  ")));
}

void announce_runs(const PassSession& session, double process_ns, std::size_t timed_runs) {
  std::vector<std::string> purposes(timed_runs > 0 ? 1 : 0, "timing");
  for (const format::Pass pass : session.passes_left()) purposes.emplace_back(format::pass_name(pass));
  console::status(announcement(process_ns, timed_runs + session.passes_left().size(), join(purposes, ", ")));
}

std::string why_profile_failed(const analysis::Profile& profile) {
  std::vector<std::string> reasons;
  for (const format::PassRow& row : format::kProfilePasses) {
    const auto outcome = profile.passes.find(row.name);
    if (outcome != profile.passes.end() && outcome->second.status == analysis::PassOutcome::Status::failed)
      reasons.push_back(fmt::format("the {} pass failed: {}", row.name, outcome->second.reason));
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
  std::optional<PassSession> session;  // begun before the timing, if the first run was long
  double first_run_ns = 0;
};

/// Nothing is known of the program's length yet, so its first start is a sampled one. If that proves short,
/// it has only been a warm-up.
std::optional<FirstRun> sample_first_run(Workbench& workbench, ProfileJob& job, const store::Update& update,
                                         const Presentation& presentation) {
  const project::Benchmark& benchmark = workbench.benchmark();
  if (benchmark.runs.fixed_runs || !benchmark.profile.passes.contains(format::Pass::samples))
    return std::nullopt;
  PassSession& session = job.session.emplace(workbench, project::Side::candidate, benchmark.profile,
                                             std::nullopt, std::nullopt, update);
  const std::optional<FirstRun> first = session.sample_first_run();
  if (!first || !session.evidence().sampled) {
    job.session.reset();
    return first;
  }
  job.first_run_ns = first->process_ns;
  say_hot_spots(session, presentation);
  announce_runs(session, first->process_ns,
                fewest_starts(plan_after(*first, benchmark.runs), first->process_ns, 1));
  return first;
}

/// `is_told`: the user knows already what is to come, or does not want to.
void run_passes(PassSession& session, bool is_told, const Presentation& presentation) {
  const std::optional<PlainRuns>& plain = session.plain();
  if (!is_told && plain &&
      plain->process_ns >= 1e9 * long_run_seconds(session.workbench().benchmark().runs)) {
    announce_runs(session, plain->process_ns, 0);
    if (session.passes_left().size() > 1 && session.passes_left().front() == format::Pass::samples) {
      session.run(format::Pass::samples);
      say_hot_spots(session, presentation);
    }
  }
  session.run_all();
}

/// Takes the profile, commits the update and prints. A failure is stored, and left in the job.
void take_profile(Workbench& workbench, Timing& timing, ProfileJob& job, store::Update& update,
                  const Presentation& presentation) {
  std::optional<PlainRuns> plain;
  if (job.timing != nullptr) plain = plain_runs_of(job.timing->candidate);
  if (plain && timing.is_reused()) plain->earlier_time = job.timing->time;
  // A first run that took much longer than the next did other work, such as filling a cache.
  const bool has_begun = job.session && (!plain || 2 * plain->process_ns > job.first_run_ns);
  if (!has_begun)
    job.session.emplace(workbench, project::Side::candidate, workbench.benchmark().profile, std::nullopt,
                        job.focus, update);
  PassSession& session = *job.session;
  if (plain) session.set_plain(*plain);
  const bool is_in_full = job.among <= kMostCasesInFull;
  if (!is_in_full) session.share_time_among(job.among);
  run_passes(session, has_begun || !is_in_full, presentation);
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
      timing.measure(std::nullopt, [&] { return sample_first_run(workbench, job, update, presentation); });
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
