#pragma once

#include <vector>

#include "report/outcome.h"

namespace cppbench::store {

/// Makes one outcome of the shards of a benchmark that were measured at one commit. A shard that is missing
/// fails that outcome's gate, since its cases might have failed the gate.
std::vector<report::Outcome> with_shards_joined(std::vector<report::Outcome> outcomes);

}  // namespace cppbench::store
