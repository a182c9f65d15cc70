#pragma once

#include <vector>

#include "project/benchmark.h"
#include "support/warning.h"

namespace cppbench::project {

class OwnFiles;

/// The paths that an invocation's keywords give, and that its words may be. They need not exist.
std::vector<fs::path> named_paths(const Invocation& invocation);

/// The benchmark's invocation for one side: with the files of the targets that it names, and with the side's
/// own version of each path. A baseline is also given the candidate, for what only that makes. `own_target`
/// is the side's name for the benchmark's target. Fails if an input does not exist.
Invocation resolve_invocation(const Benchmark& benchmark, const std::string& own_target, const OwnFiles& side,
                              const OwnFiles* candidate, Warnings& warnings);

}  // namespace cppbench::project
