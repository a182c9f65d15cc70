#pragma once

#include "analysis/profile.h"
#include "support/files.h"
#include "support/json_fwd.h"

namespace cppbench::report {

inline constexpr int kProfileFormat = 1;

/// As docs/schemas/profile.schema.json describes it. The members of `context` are added as they are.
Json profile_to_json(const analysis::Profile& profile, Json context);

/// Fails with the file's name and what is wrong in it. `all_but_tree`, if given, gets the file's other
/// members.
analysis::Profile read_profile_json(const fs::path& file, Json* all_but_tree = nullptr);

}  // namespace cppbench::report
