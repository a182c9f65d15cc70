#pragma once

#include "analysis/profile.h"
#include "support/files.h"
#include "support/json_fwd.h"

namespace cppbench::report {

inline constexpr int kProfileFormat = 1;

/// As docs/schemas/profile.schema.json describes it. The members of `context` are added as they are.
Json profile_to_json(const analysis::Profile& profile, Json context);

analysis::Profile profile_from_json(const Json& json);

/// Fails with the file's name and what is wrong in it.
analysis::Profile read_profile_json(const fs::path& file);

}  // namespace cppbench::report
