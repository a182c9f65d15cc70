#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/profile.h"
#include "recording/counts.h"
#include "report/folder_update.h"
#include "support/json_fwd.h"
#include "support/warning.h"
#include "symbols/symbolizer.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {

struct TimelineResult {
  std::map<symbols::FunctionId, analysis::CallDurations> durations;
  Warnings warnings;
  std::string text;  // for the terminal
  bool partial = false;
  std::optional<std::string> failure;  // of the traced run
};

/// For a profile without a timeline: sets the timeline's members of profile.json to null, and outdates the
/// trace files of an earlier profile.
void clear_timeline(report::FolderUpdate& update, Json& members);

/// Traces one run of the instrumented variant, stages the trace files, and sets the timeline's members of
/// profile.json. Without `counts` the auto mode makes a counting run of its own. A run that crashes gives a
/// partial timeline and a warning.
TimelineResult run_timeline_pass(Workbench& workbench, device::ProgramId program,
                                 const recording::Counts* counts, symbols::Symbolizer& symbolizer,
                                 const report::FolderUpdate& update, Json& members);

}  // namespace cppbench::workflow
