#pragma once

#include <string>
#include <unordered_map>

#include "support/files.h"

namespace cppbench::symbols {

struct SourcePath {
  std::string shown;
  std::string real;  // with links followed
  /// Equal for one file however it was reached, and for the copies of a generated file in two build trees.
  std::string identity;
};

/// Tidies the paths that compilers write, and remembers them.
class SourcePaths {
 public:
  /// The reference stays valid.
  const SourcePath& of(const std::string& spelling);

 private:
  const std::string& identity_of_folder(const fs::path& folder);

  std::unordered_map<std::string, SourcePath> paths_;
  std::unordered_map<std::string, std::string> folders_;
};

}  // namespace cppbench::symbols
