#pragma once

#include <optional>
#include <vector>

#include "project/variant_tree.h"

namespace cppbench::project {

/// Decides for a path that a benchmark names whether a side has a version of its own. Where it would make no
/// difference the user's path stays, so that what the program writes is found where the user expects it.
class OwnFiles {
 public:
  /// `companions` are the binaries that the program finds by their path.
  OwnFiles(const VariantTree& tree, std::vector<const Target*> companions)
      : tree_(tree), companions_(std::move(companions)) {}

  const VariantTree& tree() const { return tree_; }

  std::optional<fs::path> own_version(const fs::path& users_path) const;
  /// A program may read any file of the repository by a relative path.
  bool has_other_data_than_user() const;
  /// The folder in the mirror, unless that is only a link to the user's.
  std::optional<fs::path> folder_for(const fs::path& users_folder) const;
  bool is_revised(const fs::path& users_path) const;

 private:
  bool is_private(const fs::path& copy) const;
  bool is_in_build_tree(const fs::path& path) const;
  fs::path counterpart(const fs::path& path) const;
  bool is_other_data(const fs::path& path, const fs::path& copy) const;
  bool holds_generated_data(const fs::path& folder, const fs::path& copy) const;
  bool holds_own_file(const fs::path& folder, const fs::path& copy) const;

  const VariantTree& tree_;
  std::vector<const Target*> companions_;
};

}  // namespace cppbench::project
