#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/confine/confinement.h"
#include "project/copy/relocation.h"
#include "project/user_tree.h"

namespace cppbench::project {

/// A build tree of ours, made by the user's CMake with the user's generator.
class NestedTree {
 public:
  struct Plan {
    std::string subject;  // "the timed variant"
    fs::path source;
    fs::path build;
    std::string configuration;
    Cache cache;
    Confinement confinement;
    /// If given, it takes over what CMake found out about the user's compilers, which is most of a small
    /// configure, with the paths in there relocated.
    std::optional<Relocation> inherited_compilers;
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
  void run(std::vector<std::string> arguments, const std::string& verb) const;
  std::string script() const;

  const UserTree& user_;
  Plan plan_;
};

/// Changes with the generator or a compiler. No tree can go on after that: Make would keep the old objects.
std::string toolchain_identity(const UserTree& user);

}  // namespace cppbench::project
