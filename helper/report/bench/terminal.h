#pragma once

#include <string>

#include "analysis/bench/result.h"
#include "support/files.h"

namespace cppbench::report {

/// The first line carries the result.
std::string bench_for_terminal(const analysis::BenchResult& result);

/// The tags from which CTest takes measurements and attached files for CDash.
std::string bench_for_ctest(const analysis::BenchResult& result, const fs::path& folder);

}  // namespace cppbench::report
