#pragma once

#include "analysis/profile.h"
#include "support/json_fwd.h"

namespace cppbench::report {

/// A profile as the page reads it (PackedProfile in templates/report/data/types.js): rows without keys, and
/// nothing that the page can add up itself. `stored` is its profile.json, whose other members pass through.
Json pack_profile(const analysis::Profile& profile, Json stored);

}  // namespace cppbench::report
