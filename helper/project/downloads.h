#pragma once

#include "project/manifest.h"
#include "project/user_tree.h"

namespace cppbench::project {

/// FETCHCONTENT_SOURCE_DIR_<NAME> entries for what the user's configure fetched, so that a variant fetches
/// nothing again.
Cache fetched_sources(const UserTree& user);

/// CPM's bootstrap script downloads CPM into each build tree, unless it is there already.
void copy_fetched_scripts(const UserTree& user, const fs::path& build);

/// Links the sources that `cache` shares to where `build` would have put them: a project may name them by
/// path.
void link_shared_sources(const UserTree& user, const Cache& cache, const fs::path& build);

/// Those that a baseline may share. If it asks for another version of a dependency, that is what it must get.
Cache sources_declared_alike(Cache sources, const Manifest& candidate, const Manifest& baseline);

}  // namespace cppbench::project
