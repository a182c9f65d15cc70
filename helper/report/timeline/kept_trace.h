#pragma once

#include <string>
#include <vector>

#include "analysis/timeline/timeline.h"
#include "recording/trace/trace.h"

namespace cppbench::report {

/// A trace with all that is needed to draw it without the program's binaries.
struct KeptTrace {
  recording::trace::Trace trace;
  analysis::timeline::Labels labels;
  std::string mode;
  std::vector<analysis::timeline::LeftOut> left_out;
};

/// Writes all but the trace itself, which is in `folder` already.
void store_labels(const KeptTrace& kept, const fs::path& folder);

bool holds_kept_trace(const fs::path& folder);

/// Fails if its files are not as they were stored.
KeptTrace open_kept_trace(const fs::path& folder);

}  // namespace cppbench::report
