#pragma once

#include <string>

#include "project/cmake_cache.h"
#include "project/configure_record.h"
#include "project/git.h"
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

  // The same without links, as a mirror has them.
  fs::path real_source;
  fs::path real_build;
  fs::path top;  // of the repository, or else the source folder
  std::optional<Repository> repository;
  TrackedFiles tracked;

  fs::path place;                     // see copy/private_place.h
  std::vector<std::string> writable;  // the setting of the benchmark at hand
  ConfigureRecord record;
  bool includes_module = false;
  bool declares_benchmarks = false;
  /// False if it needs a configure that would write to the user's other files. That is left to the user's own
  /// build. Its cache then has the options, but its manifest and its findings cannot be trusted.
  bool is_current = true;

  std::string value(const std::string& name) const { return cache_value(cache, name); }
  bool multi_config() const { return value("CMAKE_GENERATOR") == "Ninja Multi-Config"; }
  fs::path workspace() const { return build / "cppbench"; }
  fs::path log(const std::string& name) const { return workspace() / "variants" / (name + ".log"); }

  /// For this tree, or for one that was made with the same generator.
  MakeProgram make_program(const fs::path& tree, const std::string& tree_configuration) const;
};

/// Configures the tree first if it is new, if the request changes it, or if its CMake files have changed.
UserTree open_user_tree(const ProjectRequest& request);

FileLock lock_build_tree(const fs::path& build);

}  // namespace cppbench::project
