#pragma once

#include "analysis/profile.h"
#include "support/files.h"
#include "support/json_fwd.h"

namespace cppbench::report {

inline constexpr int kProfileFormat = 1;

/// As docs/schemas/profile.schema.json describes it. The members of `context` are added as they are.
Json profile_to_json(const analysis::Profile& profile, Json context);

analysis::Profile profile_from_json(const Json& json);

/// Reads profile.json from a report folder.
analysis::Profile read_profile(const fs::path& folder);

}  // namespace cppbench::report
