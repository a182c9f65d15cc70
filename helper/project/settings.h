#pragma once

#include <string>

#include "project/benchmark.h"
#include "project/cmake_cache.h"
#include "project/manifest.h"

namespace cppbench::project {

/// Applies the environment's and the cache's settings to a benchmark's keywords. A bad value fails with the
/// place where it was set.
Benchmark read_benchmark(const std::string& name, const Manifest& keywords, const Cache& cache);

Exclusions read_exclusions(const Manifest& keywords);

}  // namespace cppbench::project
