#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"

namespace cppbench::project {

/// The source files and folders whose functions get no hooks.
class ExcludedPaths {
 public:
  static constexpr std::string_view kOption = "-DCPPBENCH_EXCLUDED_PATH=";

  ExcludedPaths() = default;

  /// Takes them out of a compiler's command, where each is a -DCPPBENCH_EXCLUDED_PATH=. Being flags, they
  /// make every generator compile again when they change.
  explicit ExcludedPaths(std::vector<std::string>& command);

  const std::vector<fs::path>& paths() const { return paths_; }

  /// However the file is spelled.
  bool holds(const fs::path& file) const;

 private:
  std::vector<fs::path> paths_;
};

}  // namespace cppbench::project
