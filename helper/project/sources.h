#pragma once

#include <optional>
#include <string>

#include "project/git.h"
#include "project/user_tree.h"

namespace cppbench::project {

/// The files that one side is built from, and the folder for its variants. Both sides' folders have names of
/// one length, because the length of a program's path shifts its stack.
struct Sources {
  fs::path directory;  // holds the top CMakeLists.txt
  fs::path variants;
  std::optional<Revision> revision;  // nothing: the user's own files

  /// Where a file of the user's checkout is on this side.
  fs::path counterpart(const fs::path& users_file, const UserTree& user) const;
};

Sources candidate_sources(const UserTree& user);

/// Checks the revision out unless an earlier run did, and removes the baselines that were used longest ago.
Sources baseline_sources(const UserTree& user, const std::string& revision_name);

}  // namespace cppbench::project
