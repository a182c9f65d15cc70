#pragma once

#include <set>
#include <vector>

#include "analysis/bench/result.h"
#include "support/files.h"

namespace cppbench::report {

struct StoredResult {
  fs::path folder;
  analysis::BenchResult result;
};

struct StoredOutcomes {
  std::vector<StoredResult> results;  // in the order of their names, then of their folders
  std::set<fs::path> error_notes;
};

/// Holds the error of a benchmark whose last run gave no result. It lies beside the report, which stays as it
/// was.
fs::path error_note_of(const fs::path& report_folder);

/// Each place is a report folder, or has report folders at any depth below it. Fails if one has nothing.
StoredOutcomes read_stored_outcomes(const std::vector<fs::path>& places);

/// The same, for results alone.
std::vector<StoredResult> read_stored_results(const std::vector<fs::path>& places);

}  // namespace cppbench::report
