#pragma once

#include <vector>

#include "project/variant_tree.h"

namespace cppbench::project {

/// Describes a built variant. `targets` begins with the executable, and holds what was built for it.
BuildFacts describe_build(const VariantTree& tree, const CodeModel& model,
                          const std::vector<const Target*>& targets);

}  // namespace cppbench::project
