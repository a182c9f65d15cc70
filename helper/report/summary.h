#pragma once

#include <string>
#include <string_view>

#include "report/bench/stored_results.h"
#include "report/folder_update.h"

namespace cppbench::report {

/// Stages summary.md, drawn from the files that the folder will hold.
void stage_summary(const FolderUpdate& update);

/// One table of results from any number of machines, and under it what the gates found.
std::string combined_summary(StoredOutcomes outcomes);

/// What stands in for the summary of a benchmark that ended with an error.
std::string error_summary(std::string_view name, std::string_view error);

/// Appends to the file that GITHUB_STEP_SUMMARY names, where it is set. Trouble with it is only a warning.
void append_step_summary(std::string_view markdown);

}  // namespace cppbench::report
