#pragma once

#include "support/files.h"

namespace cppbench::report {

/// Each of these draws the trace that a report folder keeps, and fails if it keeps none. The caller commits.
void export_chrome(const fs::path& folder, OutputFile& output);
void export_perfetto(const fs::path& folder, OutputFile& output);

/// Writes `prv`, and the .pcf and .row files beside it.
void export_paraver(const fs::path& folder, const fs::path& prv);

}  // namespace cppbench::report
