#pragma once

#include <vector>

#include "project/variant_tree.h"

namespace cppbench::project {

/// Describes a built variant, apart from its commit. `running` is the executable, and then the binaries that
/// it loads or starts.
BuildFacts describe_build(const VariantTree& tree, const std::vector<const Target*>& running);

}  // namespace cppbench::project
