#pragma once

#include <string>

#include "project/user_tree.h"

namespace cppbench::project {

/// The user's options, and the packages and tools that the user's configure found, for a tree that builds
/// `source` in `build`. Entries that say where things go are moved to the new tree.
Cache inherit_cache(const UserTree& user, const fs::path& source, const fs::path& build);

/// The configuration that a variant builds.
struct VariantConfiguration {
  std::string name;
  /// Debug, with the flags of Release: the project's packages exist for no other configuration.
  bool borrows_release_flags = false;
};

VariantConfiguration variant_configuration(const UserTree& user);
void borrow_release_flags(Cache& cache);

}  // namespace cppbench::project
