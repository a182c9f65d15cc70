#pragma once

#include <map>
#include <string>
#include <vector>

#include "project/user_tree.h"

namespace cppbench::project {

/// Folders of sources, by the FETCHCONTENT_SOURCE_DIR_<NAME> variable that makes FetchContent take them.
using Downloads = std::map<std::string, fs::path>;

/// What the user's configure fetched. A variant gets copies, so that it fetches nothing again.
Downloads fetched_sources(const UserTree& user);

/// CPM's bootstrap script downloads CPM into each build tree, unless it is there already.
std::vector<fs::path> fetched_scripts(const UserTree& user);

}  // namespace cppbench::project
