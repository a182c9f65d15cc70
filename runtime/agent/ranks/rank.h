#pragma once

#include <string>

namespace cppbench::agent {

/// The agent that a launcher starts for one rank; see format/ranks.h. Returns whether the run went well.
bool serve_rank(const std::string& launch_folder);

}  // namespace cppbench::agent
