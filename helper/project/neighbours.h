#pragma once

#include <vector>

#include "support/files.h"

/// A program may look for data beside its executable, or some folders up. What its mirror lacks there is
/// linked to the user's. The links are gone while the variant builds, which must see only its own files.
namespace cppbench::project {

class VariantTree;

/// Links the content of the user's build tree, what git does not track, and the paths in `named`. It never
/// links what the build makes: a variant must not use the user's.
void link_neighbours(const VariantTree& tree, const std::vector<fs::path>& named);

void unlink_neighbours(const fs::path& mirror);

}  // namespace cppbench::project
