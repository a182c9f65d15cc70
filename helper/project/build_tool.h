#pragma once

#include <string>
#include <vector>

#include "support/files.h"

namespace cppbench::project {

/// Runs CMake, Make or Ninja apart from the build that started us. Shows progress, and fails with "cannot
/// <verb> <subject>" and the tool's words. The whole output of a failure goes to `log`.
void run_build_tool(std::vector<std::string> arguments, const std::string& verb, const std::string& subject,
                    const fs::path& log);

/// The part of a tool's output that explains its failure.
std::string failure_excerpt(const std::vector<std::string>& lines);

/// CMAKE_BUILD_PARALLEL_LEVEL, or the number of cores that we may use.
int parallel_jobs();

}  // namespace cppbench::project
