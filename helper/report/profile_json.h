#pragma once

#include "analysis/profile.h"
#include "support/files.h"
#include "support/json_fwd.h"

namespace cppbench::report {

Json profile_to_json(const analysis::Profile& profile);

/// Reads profile.json from a report folder.
analysis::Profile read_profile(const fs::path& folder);

}  // namespace cppbench::report
