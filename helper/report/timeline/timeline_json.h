#pragma once

#include "analysis/timeline/timeline.h"
#include "support/json_fwd.h"

namespace cppbench::report {

/// The members of profile.json that docs/schemas/timeline.schema.json describes.
Json timeline_to_json(const analysis::timeline::Timeline& timeline);

}  // namespace cppbench::report
