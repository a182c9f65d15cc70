#pragma once

#include <vector>

#include "project/confine/confinement.h"
#include "project/user_tree.h"

namespace cppbench::project {

/// The folders of compiler caches, and those in CPPBENCH_WRITABLE. Every build may write there.
std::vector<fs::path> shared_caches(const UserTree& user);

/// A world for the project's own code: the environment of the user's configure, and nothing to write to but
/// `folders`, a temporary folder and the shared caches.
Confinement confine_to(const UserTree& user, const std::vector<fs::path>& folders,
                       const fs::path& refusal_log);

/// Whether the variable describes the command that is running, and not what it builds.
bool is_about_the_command(std::string_view variable);

}  // namespace cppbench::project
