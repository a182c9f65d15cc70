#pragma once

#include <string>
#include <vector>

#include "project/variant_tree.h"

namespace cppbench::project {

struct BuiltVariant {
  Variant variant;  // without its kind, side and invocation
  CodeModel model;
};

/// Builds an executable in a configured tree, with the other targets that it needs and the plugins that it
/// may load.
BuiltVariant build_variant(const VariantTree& tree, const std::string& executable,
                           const std::vector<std::string>& used_targets, const Toolchain& toolchain);

}  // namespace cppbench::project
