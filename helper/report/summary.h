#pragma once

#include "report/folder_update.h"

namespace cppbench::report {

/// Stages summary.md, drawn from the files that the folder will hold.
void stage_summary(const FolderUpdate& update);

}  // namespace cppbench::report
