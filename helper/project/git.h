#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

/// Reads the user's repository. Nothing here writes to it: not its files, its index or its list of worktrees.
namespace cppbench::project {

struct GitState {
  std::optional<std::string> commit;  // nothing outside a repository
  bool uncommitted_changes = false;   // to tracked files
};

GitState git_state(const fs::path& source);

struct Revision {
  std::string commit;
  fs::path repository;  // the top of the user's checkout
  fs::path subfolder;   // where the project is in it
};

/// Fails with the command that fetches a revision that is not there.
Revision find_revision(const fs::path& source, const std::string& name);

/// Writes the commit's files, and its submodules', to a new folder. Returns the submodules' repositories that
/// it did not find.
std::vector<fs::path> check_out(const Revision& revision, const fs::path& folder);

}  // namespace cppbench::project
