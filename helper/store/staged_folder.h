#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace cppbench::store {

/// New files for a report folder. They are written aside and moved in together, so that a failure or an
/// interrupt leaves the earlier report whole. The folder is locked meanwhile.
class StagedFolder {
 public:
  explicit StagedFolder(fs::path folder);

  const fs::path& folder() const { return folder_; }

  /// Where new files and folders are written.
  const fs::path& staging() const { return staging_.path(); }

  /// The entry will go, unless a new one is staged.
  void outdate(std::string name);

  /// Where to read the entry that the folder will have after the commit, if it will have one.
  std::optional<fs::path> find(const std::string& name) const;

  void commit();

 private:
  fs::path folder_;
  FileLock lock_;
  ScratchFolder staging_;
  std::vector<std::string> outdated_;
};

}  // namespace cppbench::store
