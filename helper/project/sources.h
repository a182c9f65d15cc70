#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/git.h"
#include "project/user_tree.h"

namespace cppbench::project {

/// The files that one side is built from, and the folder for its mirrors.
struct Sources {
  fs::path folder;
  std::optional<Revision> revision;    // nothing: the working tree
  std::vector<std::string> differing;  // the user's files that the revision may have otherwise
};

Sources candidate_sources(const UserTree& user);

/// The revision keeps its folder from an earlier run, or takes the one that was used longest ago.
Sources baseline_sources(const UserTree& user, const std::string& revision_name);

}  // namespace cppbench::project
