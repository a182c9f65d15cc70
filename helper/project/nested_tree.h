#pragma once

#include <string>
#include <vector>

#include "project/user_tree.h"

namespace cppbench::project {

/// A build tree of ours inside the user's, made by the same CMake with the same generator.
class NestedTree {
 public:
  struct Plan {
    std::string subject;  // "the timed variant"
    fs::path source;
    fs::path build;
    std::string configuration;
    Cache cache;
    /// Take over what CMake found out about the user's compilers, which is most of a small configure.
    bool inherits_compilers = false;
  };

  NestedTree(const UserTree& user, Plan plan);

  /// Whether the tree was configured to the end with this very plan.
  bool is_configured() const;
  /// Starts from a fresh cache, so that no earlier plan lingers. What was compiled is kept where it is valid.
  void configure() const;
  /// Lets the build tool configure again if the project's CMake files have changed.
  void regenerate() const;
  void build(const std::vector<std::string>& targets) const;

 private:
  fs::path own_file(const std::string& name) const { return plan_.build / "cppbench" / name; }
  fs::path compiler_records(const fs::path& build) const;
  std::string compiler_identity() const;
  std::string script() const;

  const UserTree& user_;
  Plan plan_;
};

}  // namespace cppbench::project
