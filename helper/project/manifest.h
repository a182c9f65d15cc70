#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/files.h"

namespace cppbench::project {

/// One of the files that cmake/modules/Manifest.cmake writes: keys with values, in order. The paths in a
/// variant's manifest are read as the user's.
class Manifest {
 public:
  Manifest() = default;
  explicit Manifest(std::string_view text);

  /// The file that describes a build tree as a whole.
  static fs::path project_file(const fs::path& build);
  /// Whether the last configure stopped before it had generated.
  static bool is_unfinished(const fs::path& build);
  /// Fails if another version of CppBench wrote it.
  static Manifest of_project(const fs::path& build);
  /// `configuration` is empty unless the generator is multi-config.
  static Manifest of_benchmark(const fs::path& build, const std::string& configuration,
                               const std::string& name);

  void add(std::string key, std::string value);

  const std::vector<std::pair<std::string, std::string>>& records() const { return records_; }
  std::vector<std::string> all(std::string_view key) const;
  /// Nothing if the key is absent or its value is empty.
  std::optional<std::string> first(std::string_view key) const;
  bool has(std::string_view key, std::string_view value) const;

 private:
  std::vector<std::pair<std::string, std::string>> records_;
};

}  // namespace cppbench::project
