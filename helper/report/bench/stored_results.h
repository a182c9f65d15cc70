#pragma once

#include <vector>

#include "analysis/bench/result.h"
#include "support/files.h"

namespace cppbench::report {

struct StoredResult {
  fs::path folder;
  analysis::BenchResult result;
};

/// Each place is a report folder, or has report folders at any depth below it. Fails if one has none.
/// The results are in the order of their names, then of their folders.
std::vector<StoredResult> read_stored_results(const std::vector<fs::path>& places);

}  // namespace cppbench::report
