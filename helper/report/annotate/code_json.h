#pragma once

#include "analysis/annotate/kept_code.h"
#include "support/files.h"

namespace cppbench::report {

void write_code(const fs::path& file, const analysis::KeptCode& code);

/// Fails for a file that is damaged or has a newer format.
analysis::KeptCode read_code(const fs::path& file);

}  // namespace cppbench::report
