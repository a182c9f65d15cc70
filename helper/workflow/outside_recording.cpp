#include "workflow/outside_recording.h"

#include "analysis/stack_collector.h"
#include "report/profile_text.h"
#include "support/console.h"
#include "support/text.h"
#include "workflow/passes/session.h"
#include "workflow/timeline/outside.h"

namespace cppbench::workflow {

void report_recording(const OutsideRecording& recording, store::Update& update) {
  const store::ProfileDraft draft = update.draft_profile(project::Side::candidate);
  symbols::Symbolizer symbolizer(recording.search);
  analysis::StackCollector collector(symbolizer, recording.event);
  TimelineResult timeline =
      recording.timeline_report
          ? replay_with_timeline(recording.replay, recording.event, *recording.timeline_report, collector,
                                 symbolizer, draft)
          : replay_with_threads(recording.replay, collector, draft);
  const analysis::Evidence evidence{.sampled = std::move(collector).finish(), .traced = timeline.durations};

  analysis::Profile profile = analysis::join_passes(evidence, symbolizer);
  profile.name = recording.name;
  profile.passes = all_passes_off("CppBench did not build this program");
  const analysis::PassOutcome done{analysis::PassOutcome::Status::done};
  profile.passes[format::pass_name(format::Pass::samples)] = done;
  if (recording.timeline_report) profile.passes[format::pass_name(format::Pass::timeline)] = done;
  write_draft(profile, {}, timeline, evidence, symbolizer, draft);

  update.put_recording(draft);
  update.commit();
  console::print(report::profile_text(profile, console::width()) + timeline.text +
                 report::profile_caveats_text(profile));
  console::print(fmt::format("\nReport: {}\n",
                             printable(store::ReportFolder(update.destination().folder).page().string())));
}

}  // namespace cppbench::workflow
