#pragma once

#include <string>

#include "project/cmake_cache.h"
#include "project/project.h"

namespace cppbench::project {

/// The user's own configured build tree. Paths are spelt as CMake spells them.
struct UserTree {
  fs::path source;
  fs::path build;
  Cache cache;
  std::string configuration;  // the user's choice; may be empty

  std::string value(const std::string& name) const { return cache_value(cache, name); }
  bool multi_config() const { return value("CMAKE_GENERATOR") == "Ninja Multi-Config"; }
  fs::path workspace() const { return build / "cppbench"; }
};

/// Configures the tree first if it is new, if the request changes it, or if its manifest is out of date.
UserTree open_user_tree(const ProjectRequest& request);

FileLock lock_build_tree(const fs::path& build);

}  // namespace cppbench::project
