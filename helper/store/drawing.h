#pragma once

#include <string>

#include "store/report_folder.h"
#include "store/staged_folder.h"

/// The files of a report folder that only show its results.
namespace cppbench::store {

/// What a summary calls a profile that failed.
std::string profile_title(const std::string& benchmark);

/// `folder` is what `staged` will be once it is committed.
void draw_summary_and_page(const ReportFolder& folder, const StagedFolder& staged);

}  // namespace cppbench::store
