#pragma once

#include <map>
#include <span>

#include "report/timeline/kept_trace.h"
#include "store/profile_draft.h"
#include "support/json.h"
#include "symbols/symbolizer.h"

/// What the timeline pass and the merge with an outside recording share.
namespace cppbench::workflow {

struct TimelineResult {
  std::map<symbols::FunctionId, analysis::CallDurations> durations;
  Warnings warnings;
  std::string text;  // for the terminal
  bool partial = false;
  std::optional<std::string> failure;  // of the traced run
  /// What the timeline adds to the stored profile. A profile without one has these as null.
  Json members = {{"zones", nullptr},
                  {"frames", nullptr},
                  {"counters", nullptr},
                  {"threads", nullptr},
                  {"timeline", nullptr}};
};

/// Names a trace's functions. `functions` gets the function of each label but the first, which is for calls
/// that have no name.
analysis::timeline::Labels label_functions(const recording::trace::Trace& trace,
                                           symbols::Symbolizer& symbolizer,
                                           std::vector<symbols::FunctionId>& functions);

/// Keeps the trace that is in the draft already, and describes it. `functions` is as label_functions() left
/// it.
TimelineResult stage_timeline(const report::KeptTrace& kept, analysis::timeline::Timeline timeline,
                              std::span<const symbols::FunctionId> functions,
                              const symbols::Symbolizer& symbolizer, const store::ProfileDraft& draft);

}  // namespace cppbench::workflow
