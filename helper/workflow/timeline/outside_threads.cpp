#include "recording/trace/observations.h"
#include "report/timeline/timeline_json.h"
#include "report/timeline/timeline_text.h"
#include "support/console.h"
#include "support/json.h"
#include "support/warnings/timeline.h"
#include "workflow/timeline/outside.h"

namespace cppbench::workflow {

TimelineResult replay_with_threads(const Replay& replay, recording::EventSink& sink,
                                   const store::ProfileDraft& draft) {
  const ScratchFolder scratch = draft.scratch();
  recording::trace::ObservationWriter threads(scratch.path() / recording::trace::kOutsideFile, sink);
  replay(threads);
  const bool lost_records = threads.commit() != 0;

  analysis::timeline::Timeline timeline =
      analysis::timeline::analyse(recording::trace::open_trace(scratch.path()), {});
  timeline.mode = "threads";
  Json described = report::timeline_to_json(timeline);
  TimelineResult result;
  result.members["threads"] = std::move(described["threads"]);
  if (!timeline.has_states) return result;

  result.members["timeline"] = std::move(described["timeline"]);
  result.text = report::threads_text(timeline, console::width());
  if (lost_records) result.warnings.push_back(warnings::kRecordsLost());
  return result;
}

}  // namespace cppbench::workflow
