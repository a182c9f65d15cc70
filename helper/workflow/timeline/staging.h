#pragma once

#include <span>

#include "report/timeline/kept_trace.h"
#include "workflow/timeline_pass.h"

/// What the timeline pass and the merge with an outside recording share.
namespace cppbench::workflow {

inline constexpr char kPerfettoFile[] = "trace.pftrace";
inline constexpr char kParaverFile[] = "trace.prv";

/// Names a trace's functions. `functions` gets the function of each label but the first, which is for calls
/// that have no name.
analysis::timeline::Labels label_functions(const recording::trace::Trace& trace,
                                           symbols::Symbolizer& symbolizer,
                                           std::vector<symbols::FunctionId>& functions);

/// Stages the labels and the viewers' files beside a trace that is staged already, and sets the members of
/// profile.json. `functions` is as label_functions() left it.
TimelineResult stage_timeline(const report::KeptTrace& kept, analysis::timeline::Timeline timeline,
                              std::span<const symbols::FunctionId> functions,
                              const symbols::Symbolizer& symbolizer, const report::FolderUpdate& update,
                              Json& members);

}  // namespace cppbench::workflow
