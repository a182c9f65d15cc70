#include "symbols/names/source_paths.h"

#include "support/user_paths.h"

namespace cppbench::symbols {

const SourcePath& SourcePaths::of(const std::string& spelling) {
  const auto [entry, is_new] = paths_.try_emplace(spelling);
  SourcePath& path = entry->second;
  if (!is_new || spelling.empty()) return path;

  // Only the C and C++ compilers of a variant write the user's paths themselves.
  const std::string users = with_users_paths(spelling);
  const fs::path tidy = fs::path(users).lexically_normal();
  std::error_code error;
  fs::path real = tidy.is_absolute() ? fs::canonical(users, error) : tidy;
  if (error) real = tidy;
  // After a link, ".." does not undo the step before it: Clang reaches headers through /lib/gcc/../../.
  path.shown = users.find("/../") != std::string::npos ? real : tidy;
  path.real = real;
  path.identity = identity_of_folder(real.parent_path()) + '/' + real.filename().string();
  return path;
}

const std::string& SourcePaths::identity_of_folder(const fs::path& folder) {
  if (const auto known = folders_.find(folder); known != folders_.end()) return known->second;
  std::string identity = folder;
  std::error_code error;
  if (folder.is_absolute() && fs::exists(folder / "CMakeCache.txt", error)) {
    identity = "<build>";
  } else if (folder.has_relative_path()) {
    identity = identity_of_folder(folder.parent_path()) + '/' + folder.filename().string();
  }
  return folders_[folder] = std::move(identity);
}

}  // namespace cppbench::symbols
