#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "project/downloads.h"
#include "project/file_api.h"
#include "project/inherited_cache.h"
#include "project/manifest.h"
#include "project/mirror.h"
#include "project/nested_tree.h"
#include "project/products.h"

namespace cppbench::project {

/// What cmake/modules/Variant.cmake is to do with the project's targets.
struct Wiring {
  VariantKind kind = VariantKind::timed;
  std::vector<std::string> executables;
  std::vector<std::string> benchmarks;  // their targets are wired too, which a baseline may name otherwise
  Exclusions uncounted;

  /// Benchmarks that leave out different code cannot share a tree.
  std::string folder_name() const;
  bool operator==(const Wiring&) const = default;
};

std::string kind_name(VariantKind kind);

/// All that a variant is configured with. Paths are the user's.
struct Recipe {
  Wiring wiring;
  Cache options;
  Downloads downloads;
  std::vector<fs::path> outside_sources;  // folders that the project adds from outside its repository
  bool inherits_compilers = true;
};

/// The sources and the build tree of one variant.
class VariantTree {
 public:
  /// `subject` names it to the user, as "the timed variant".
  VariantTree(const UserTree& user, Sources sources, const std::string& folder_name, std::string subject);

  const UserTree& user() const { return user_; }
  const Mirror& mirror() const { return mirror_; }
  const VariantConfiguration& configuration() const { return configuration_; }
  const fs::path& build_folder() const { return build_; }

  /// Copies what has changed, and configures if need be. Throws BuildFailure.
  void prepare(const Recipe& recipe);
  /// Whether this process has prepared it so, and no other has been at work in it since.
  bool is_prepared(const Wiring& wiring) const;

  /// The executables and benchmarks that were wired when it was last configured.
  Wiring last_wiring() const;
  /// The entries that `prepare` gives the configure, as the tree has them.
  Cache given_cache(const Recipe& recipe) const;

  // These need a prepared tree.
  const Manifest& manifest() const { return manifest_; }
  const CodeModel& model() const { return model_; }
  const Products& products() const { return products_; }
  /// Builds each target at most once after `prepare`.
  void build(const std::vector<std::string>& targets);
  /// The same for targets that the program may not need. Returns false if one of them fails.
  bool try_to_build(const std::vector<std::string>& targets);

 private:
  std::set<std::string> extra_sources(const Recipe& recipe) const;
  Cache wiring_variables(const Wiring& wiring) const;
  NestedTree nested(const Recipe& recipe, Confinement confinement) const;
  void configure(const Recipe& recipe, const Mirror::Content& content);
  std::set<std::string> products_among_users_files() const;
  void run_build(const std::vector<std::string>& targets);

  const UserTree& user_;
  Mirror mirror_;
  std::string subject_;
  VariantConfiguration configuration_;
  fs::path build_;

  std::optional<Recipe> recipe_;
  Manifest manifest_;
  CodeModel model_;
  Products products_;
  std::set<std::string> built_;
};

}  // namespace cppbench::project
