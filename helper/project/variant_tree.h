#pragma once

#include <string>
#include <vector>

#include "project/file_api.h"
#include "project/inherited_cache.h"
#include "project/manifest.h"
#include "project/nested_tree.h"
#include "project/sources.h"

namespace cppbench::project {

/// What cmake/modules/Variant.cmake is to do with the project's targets.
struct Wiring {
  VariantKind kind = VariantKind::timed;
  std::vector<std::string> executables;
  Exclusions uncounted;
};

/// The nested tree of one variant. It lies in a mirror of the folders around the user's source and build
/// trees, so that relative paths lead to the same things and never out of the mirror.
class VariantTree {
 public:
  VariantTree(const UserTree& user, Sources sources, Wiring wiring);

  const UserTree& user() const { return user_; }
  const Sources& sources() const { return sources_; }
  const VariantConfiguration& configuration() const { return configuration_; }
  const fs::path& root() const { return root_; }
  const fs::path& build_folder() const { return build_; }

  /// Does nothing if nothing has changed. A baseline is given the candidate's manifest, to compare downloads.
  void configure(const Manifest* candidate = nullptr) const;
  /// Also notices changes to the project's CMake files. The links to the neighbours go.
  void regenerate() const;

  /// The executables that were wired when it was last configured.
  std::vector<std::string> wired_executables() const;

  Manifest manifest() const { return Manifest::of_project(build_); }
  CodeModel code_model() const { return read_code_model(build_, configuration_.name); }

  /// Refuses to build a file that would land outside the mirror.
  void build(const CodeModel& model, const std::vector<std::string>& targets) const;
  void link_neighbours_of(const fs::path& executable, const CodeModel& model) const;

 private:
  fs::path mirrored(const fs::path& users_folder) const;
  Cache wiring_variables() const;
  NestedTree nested(const Cache& shared_downloads) const;
  void configure_baseline(const Cache& downloads, const Manifest& candidate) const;

  const UserTree& user_;
  Sources sources_;
  Wiring wiring_;
  VariantConfiguration configuration_;
  fs::path anchor_;  // the user's folder that root_ stands for
  fs::path root_;
  fs::path build_;
};

}  // namespace cppbench::project
