#pragma once

#include <optional>

#include "support/files.h"
#include "support/process.h"

namespace cppbench {

/// A folder for a program's raw memory, such as its stacks. Only this user can read it, and it goes however
/// we end: a process of its own removes it when we are killed, and the next folder with the same prefix
/// removes one that outlived that process too.
class PrivateFolder {
 public:
  /// The folder's path is the prefix, a dash and six random letters.
  explicit PrivateFolder(const fs::path& prefix);
  PrivateFolder(const PrivateFolder&) = delete;
  ~PrivateFolder();

  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  std::optional<FileLock> in_use_;
  std::optional<Process> remover_;
};

}  // namespace cppbench
