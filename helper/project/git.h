#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

/// Reads the user's repository. Nothing here writes to it: not its files, its index or its list of worktrees.
namespace cppbench::project {

/// Nobody may be there to answer, so git and ssh are to fail instead of opening a window to ask.
inline constexpr std::array kNoPrompts{"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never",
                                       "SSH_ASKPASS_REQUIRE=never"};

struct Repository {
  fs::path top;
  fs::path git_folder;  // the one that its worktrees share
};

/// The one that tracks the project in `source`, a path without links.
std::optional<Repository> find_repository(const fs::path& source);

/// Asks git when it is first needed. Outside a repository only the top folder counts as tracked.
class TrackedFiles {
 public:
  TrackedFiles() = default;
  TrackedFiles(std::string top, bool is_repository) : top_(std::move(top)), is_known_(is_repository) {}

  bool is_known() const { return is_known_; }
  /// A folder is tracked if any file in it is.
  bool holds(const std::string& path) const;

 private:
  std::string top_;
  bool is_known_ = false;
  mutable std::optional<std::vector<std::string>> paths_;
};

/// The topmost files and folders that git does not track, whether it ignores them or not.
std::vector<std::string> untracked_paths(const fs::path& repository);

struct GitState {
  std::optional<std::string> commit;  // nothing outside a repository
  bool uncommitted_changes = false;   // to tracked files
};

GitState git_state(const fs::path& source);

struct Revision {
  std::string name;  // as the user gave it
  std::string commit;
  fs::path repository;  // the top of the user's checkout
  fs::path subfolder;   // where the project is in it
};

/// Fails with the command that fetches a revision that is not there.
Revision find_revision(const fs::path& source, const std::string& name);

/// The newest commit that both have. Empty if there is none.
std::string merge_base(const fs::path& repository, const std::string& one, const std::string& other);

/// The commits that `bad` has and none of `good` has, with those first that split the rest most evenly.
std::vector<std::string> bisection_points(const fs::path& repository, const std::string& bad,
                                          const std::vector<std::string>& good);

/// "1a2b3c4 Parse numbers in place"
std::string commit_title(const fs::path& repository, const std::string& commit);

/// The tracked files and submodules that may differ between the revision and the working tree.
std::vector<std::string> differing_paths(const Revision& revision);

bool has_project(const Revision& revision);

/// Writes the commit's files, and its submodules', to a new folder. Returns the submodules' repositories that
/// it did not find.
std::vector<fs::path> check_out(const Revision& revision, const fs::path& folder);

}  // namespace cppbench::project
