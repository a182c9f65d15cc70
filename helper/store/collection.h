#pragma once

#include <vector>

#include "report/outcome.h"

/// Many report folders at once.
namespace cppbench::store {

/// The timings and failures in `places`, in the order of their names. Each place is a report folder, or has
/// report folders at any depth below it. The shards of one benchmark are joined. Fails if a place has
/// nothing.
std::vector<report::Outcome> read_outcomes(const std::vector<fs::path>& places);

/// Marks the reports of the benchmarks that the project no longer declares, so that they are left out even of
/// a copy of the folder.
void retire_removed_benchmarks(const fs::path& build);

/// Writes the page that lists a build tree's reports, and draws anew those that have gone out of date.
/// Returns the page's path.
fs::path write_index(const fs::path& build);

}  // namespace cppbench::store
