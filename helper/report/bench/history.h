#pragma once

#include <optional>
#include <string>

#include "analysis/bench/result.h"
#include "report/folder_update.h"

namespace cppbench::report {

/// Stages history.json with the result appended. The update's lock keeps a second writer out, and its commit
/// replaces the file in one step. A history that cannot be read is kept under another name, and the warning
/// that says so is returned.
std::optional<Warning> stage_history(const analysis::BenchResult& result, const FolderUpdate& update);

}  // namespace cppbench::report
