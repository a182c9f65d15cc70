#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"
#include "recording/trace/trace.h"

namespace cppbench::report {

/// The folder in a report that keeps the raw trace, from which every format can be drawn later.
inline constexpr char kTraceFolder[] = "timeline";

/// A trace with all that is needed to draw it without the program's binaries.
struct KeptTrace {
  recording::trace::Trace trace;
  analysis::timeline::Labels labels;
  std::string mode;
  std::vector<analysis::timeline::LeftOut> left_out;
};

/// Writes all but the trace itself, which is in `report`/timeline already.
void store_labels(const KeptTrace& kept, const fs::path& report);

/// Fails, with the remedy, if the report has no trace.
KeptTrace open_kept_trace(const fs::path& report);

}  // namespace cppbench::report
