#include "workflow/timeline/staging.h"

#include "report/timeline/marker_warnings.h"
#include "report/timeline/timeline_json.h"
#include "report/timeline/timeline_text.h"
#include "support/console.h"
#include "support/json.h"
#include "support/text.h"
#include "support/warnings/timeline.h"

namespace cppbench::workflow {
namespace {

/// The viewers' files are some 20 times the size of the trace, and past this no viewer opens them with ease.
constexpr std::uint64_t kMostEventsDrawnUnasked = 64'000'000;
/// Up to here they take a few MB, which is what a report may cost someone who has not asked for a full trace.
constexpr std::uint64_t kMostEventsInSmallReport = 130'000;

store::ViewerFiles viewer_files_for(const report::KeptTrace& kept, std::uint64_t events) {
  if (events > kMostEventsDrawnUnasked) return store::ViewerFiles::none;
  return events <= kMostEventsInSmallReport || kept.mode != "auto" ? store::ViewerFiles::all
                                                                   : store::ViewerFiles::compressed_perfetto;
}

}  // namespace

analysis::timeline::Labels label_functions(const recording::trace::Trace& trace,
                                           symbols::Symbolizer& symbolizer,
                                           std::vector<symbols::FunctionId>& functions) {
  std::map<symbols::FunctionId, std::vector<std::uint32_t>> entries_of;
  for (std::uint32_t entry = 1; entry < trace.functions.size(); ++entry) {
    entries_of[symbolizer.hooked_function(trace.functions[entry])].push_back(entry);
  }
  analysis::timeline::Labels labels{{"(unnamed)"}, std::vector<std::uint32_t>(trace.functions.size())};
  for (const auto& [function, entries] : entries_of) {
    for (const std::uint32_t entry : entries) labels.function_of[entry] = labels.functions.size();
    labels.functions.push_back(symbolizer.function(function).name);
    functions.push_back(function);
  }
  return labels;
}

TimelineResult stage_timeline(const report::KeptTrace& kept, analysis::timeline::Timeline timeline,
                              std::span<const symbols::FunctionId> functions,
                              const symbols::Symbolizer& symbolizer, const store::ProfileDraft& draft) {
  TimelineResult result{.warnings = report::marker_warnings(timeline), .partial = kept.trace.unfinished};
  timeline.files = draft.keep_trace(kept, viewer_files_for(kept, timeline.events));
  if (timeline.files.empty())
    result.warnings.push_back(warnings::kViewerFilesOnRequest(format_count(kMostEventsDrawnUnasked)));
  std::vector<report::TracedFunction> users_functions;
  for (std::size_t index = 0; index < functions.size(); ++index) {
    const std::optional<analysis::CallDurations>& calls = timeline.calls[index + 1];
    if (!calls) continue;
    result.durations[functions[index]] = *calls;
    const symbols::Function& function = symbolizer.function(functions[index]);
    if (function.origin == symbols::Origin::user) users_functions.push_back({function.name, *calls});
  }
  for (analysis::timeline::Definition& definition : timeline.picture.definitions) {
    if (definition.label == 0) continue;
    const symbols::Function& function = symbolizer.function(functions[definition.label - 1]);
    definition.file = function.file;
    definition.line = function.line;
  }
  timeline.mode = kept.mode;
  timeline.left_out = kept.left_out;
  result.members.update(report::timeline_to_json(timeline));
  result.text = report::timeline_text(timeline, std::move(users_functions), console::width());
  return result;
}

}  // namespace cppbench::workflow
