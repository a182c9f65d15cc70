#include "symbols/names/source_paths.h"

namespace cppbench::symbols {

const SourcePath& SourcePaths::of(const std::string& spelling) {
  const auto [entry, is_new] = paths_.try_emplace(spelling);
  SourcePath& path = entry->second;
  if (!is_new || spelling.empty()) return path;

  const fs::path tidy = fs::path(spelling).lexically_normal();
  std::error_code error;
  fs::path real = tidy.is_absolute() ? fs::canonical(spelling, error) : tidy;
  if (error) real = tidy;
  // After a link, ".." does not undo the step before it: Clang reaches headers through /lib/gcc/../../.
  path.shown = spelling.find("/../") != std::string::npos ? real : tidy;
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
