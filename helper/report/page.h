#pragma once

#include "report/folder_update.h"

namespace cppbench::report {

/// Stages report.html, drawn from the files that the folder will hold.
void stage_page(const FolderUpdate& update);

/// Writes index.html, which lists the report folders beside it. Returns its path.
fs::path write_index_page(const fs::path& reports);

}  // namespace cppbench::report
