#pragma once

#include <string>
#include <vector>

#include "project/variant_tree.h"

namespace cppbench::project {

struct BuiltVariant {
  Variant variant;                        // without its kind, side, commit and invocation
  std::vector<const Target*> companions;  // the binaries that it or its SETUP loads or starts by their path
};

/// Builds an executable in a prepared tree, with all that the benchmark needs to run it.
BuiltVariant build_variant(VariantTree& tree, const std::string& executable, const Benchmark& benchmark,
                           const Toolchain& toolchain);

}  // namespace cppbench::project
