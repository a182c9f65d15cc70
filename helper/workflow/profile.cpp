#include "workflow/profile.h"

#include <cerrno>
#include <cstring>

#include "analysis/stack_collector.h"
#include "report/annotation_store.h"
#include "report/facts_json.h"
#include "report/profile_json.h"
#include "report/profile_text.h"
#include "report/report_folder.h"
#include "report/summary.h"
#include "support/console.h"
#include "support/error.h"
#include "support/json.h"
#include "support/text.h"
#include "workflow/bench.h"
#include "workflow/profile_passes.h"
#include "workflow/timeline/outside.h"

namespace cppbench::workflow {
namespace {

void stage_profile_files(const analysis::Profile& profile, Json context, const analysis::Evidence& evidence,
                         symbols::Symbolizer& symbolizer, report::FolderUpdate& update) {
  update.outdate("code.json");
  if (evidence.sampled) report::stage_code(symbolizer, profile, evidence.sampled->samples, update);
  write_file(update.staging() / "profile.json",
             dump_json(report::profile_to_json(profile, std::move(context)), -1) + '\n');
}

analysis::Profile stage_passes(ProfilePasses& passes, Workbench& workbench, report::FolderUpdate& update) {
  analysis::Profile profile = passes.profile();
  const device::Machine machine = workbench.device().describe();
  for (const auto* warnings : {&passes.build().warnings, &machine.warnings})
    add_warnings(profile.quality.warnings, *warnings);

  Json context = {{"build", report::build_to_json(passes.build())},
                  {"machine", report::machine_to_json(machine)},
                  {"stages", report::stages_to_json(workbench.stages().finish())}};
  context.update(passes.timeline_members());
  stage_profile_files(profile, std::move(context), passes.evidence(), passes.symbolizer(), update);
  return profile;
}

void publish_profile(const analysis::Profile& profile, report::FolderUpdate& update,
                     const std::string& timeline_text) {
  report::commit_with_reports(update);
  console::print(report::profile_text(profile, console::width()) + timeline_text +
                 report::profile_caveats_text(profile));
  console::print(
      fmt::format("\nReport: {}\n",
                  printable(fs::absolute(update.folder() / "report.html").lexically_normal().string())));
}

// The samples are the point of a profile, so their failure is the command's. Another pass's is only named.
void fail_unless_useful(const analysis::Profile& profile) {
  using Status = analysis::PassOutcome::Status;
  if (profile.passes.at("samples").status == Status::failed)
    fail("the samples pass failed: {}", profile.passes.at("samples").reason);
  for (const auto& [name, outcome] : profile.passes)
    if (outcome.status == Status::done) return;
  fail("every pass failed");
}

// What is left of such a profile must not replace a whole one. Compilers and the agent tell the cause only in
// words.
void fail_if_disk_was_full(const analysis::Profile& profile) {
  for (const auto& [name, outcome] : profile.passes) {
    for (const int cause : {ENOSPC, EDQUOT})
      if (outcome.reason.find(std::strerror(cause)) != std::string::npos)
        fail("the {} pass failed: {}", name, outcome.reason);
  }
}

}  // namespace

analysis::Profile profile_side(Workbench& workbench, project::Side side, const project::ProfilePlan& plan,
                               const PlainRuns& plain, report::FolderUpdate& update) {
  ProfilePasses passes(workbench, side, plain);
  passes.run(plan, update);
  return stage_passes(passes, workbench, update);
}

void profile_benchmark(project::Project& project, const project::Benchmark& benchmark) {
  Workbench workbench(project, benchmark);
  workbench.release_tree_if_remote();
  report::FolderUpdate update(project.report_folder(benchmark));

  std::optional<PlainRuns> plain;
  std::optional<RunFailed> failure;
  try {
    plain = stage_timing(workbench, update);
  } catch (const RunFailed& error) {
    failure = error;  // a program that crashes is still profiled up to that point
    outdate_timing(update);
  }

  ProfilePasses passes(workbench, project::Side::candidate, plain);
  passes.run(benchmark.profile, update);
  const analysis::Profile profile = stage_passes(passes, workbench, update);
  fail_if_disk_was_full(profile);
  publish_profile(profile, update, passes.timeline_text());
  report::append_step_summary(read_file(update.folder() / "summary.md"));
  if (failure) fail("{}", failure->what());
  fail_unless_useful(profile);
}

void report_recording(const OutsideRecording& recording, report::FolderUpdate& update) {
  using Status = analysis::PassOutcome::Status;
  // Nothing of an earlier report in this folder belongs to this recording.
  outdate_timing(update);
  Json context;
  clear_timeline(update, context);

  symbols::Symbolizer symbolizer(recording.search);
  analysis::StackCollector collector(symbolizer, recording.event);
  const TimelineResult timeline =
      recording.timeline_report
          ? replay_with_timeline(recording.replay, recording.event, *recording.timeline_report, collector,
                                 symbolizer, update, context)
          : replay_with_threads(recording.replay, collector, update, context);
  const analysis::Evidence evidence{.sampled = std::move(collector).finish(), .traced = timeline.durations};

  analysis::Profile profile = analysis::join_passes(evidence, symbolizer);
  profile.name = recording.name;
  for (const char* pass : {"counts", "syscalls", "timeline"})
    profile.passes[pass] = {Status::off, "CppBench did not build this program"};
  profile.passes["samples"] = {Status::done};
  if (recording.timeline_report) profile.passes["timeline"] = {Status::done};
  add_timeline_caveats(timeline, profile);
  stage_profile_files(profile, std::move(context), evidence, symbolizer, update);
  publish_profile(profile, update, timeline.text);
}

}  // namespace cppbench::workflow
