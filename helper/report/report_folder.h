#pragma once

#include "report/folder_update.h"

namespace cppbench::report {

/// Fails if a report in this folder, which the user chose, would replace something that is not CppBench's.
void require_room_for_report(const fs::path& folder);

/// Draws summary.md and report.html from what the folder will hold, and commits.
void commit_with_reports(FolderUpdate& update);

}  // namespace cppbench::report
