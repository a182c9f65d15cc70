#pragma once

#include "project/manifest.h"
#include "project/user_tree.h"

namespace cppbench::project {

Toolchain read_toolchain(const Manifest& manifest);

/// Brings the agent up to date for the machine that the user's tree builds for.
fs::path build_cross_agent(const UserTree& user);

}  // namespace cppbench::project
