#pragma once

#include <vector>

#include "project/benchmark.h"
#include "project/file_api.h"

namespace cppbench::project {

/// Where a variant has the things that a benchmark's keywords name.
struct VariantFiles {
  const CodeModel& model;
  fs::path user_build;
  /// Searched for a generated file that the user's own build has not made yet.
  std::vector<fs::path> variant_builds;
};

/// Fills in the files of the targets that the benchmark names. Fails if an input does not exist.
Invocation resolve_invocation(const Benchmark& benchmark, const VariantFiles& files);

}  // namespace cppbench::project
