#pragma once

#include <string>

#include "project/cmake_cache.h"
#include "project/project.h"

namespace cppbench::project {

/// How to run Make or Ninja in a tree. `cmake --build` would leave them running if we were killed.
struct MakeProgram {
  std::vector<std::string> command;
  std::string regeneration_target;  // configures again if the project's CMake files have changed
};

/// The user's own configured build tree. Paths are spelt as CMake spells them.
struct UserTree {
  fs::path source;
  fs::path build;
  Cache cache;
  std::string configuration;  // the user's choice; may be empty

  std::string value(const std::string& name) const { return cache_value(cache, name); }
  bool multi_config() const { return value("CMAKE_GENERATOR") == "Ninja Multi-Config"; }
  fs::path workspace() const { return build / "cppbench"; }

  bool declares_benchmarks() const;
  /// For this tree, or for one that was made with the same generator.
  MakeProgram make_program(const fs::path& tree, const std::string& tree_configuration) const;
};

/// Configures the tree first if it is new, if the request changes it, or if its CMake files have changed.
UserTree open_user_tree(const ProjectRequest& request);

FileLock lock_build_tree(const fs::path& build);

}  // namespace cppbench::project
