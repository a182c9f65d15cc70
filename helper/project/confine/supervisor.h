#pragma once

#include <string>
#include <vector>

#include "project/confine/confinement.h"

namespace cppbench::project {

/// Confines this process for good, runs the command, and returns its exit status. Nothing that the command
/// started outlives it: a compiler's server that stayed confined could not serve the user's own build.
int supervise(const Confinement& confinement, const std::vector<std::string>& command);

}  // namespace cppbench::project
