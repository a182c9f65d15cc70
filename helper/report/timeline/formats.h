#pragma once

#include "report/timeline/kept_trace.h"

namespace cppbench::report {

/// The caller commits.
void write_perfetto(const KeptTrace& kept, OutputFile& output);
void write_chrome(const KeptTrace& kept, OutputFile& output);

/// Writes `prv`, and the .pcf and .row files beside it.
void write_paraver(const KeptTrace& kept, const fs::path& prv);

}  // namespace cppbench::report
