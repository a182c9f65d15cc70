#pragma once

#include <string>
#include <vector>

#include "support/files.h"
#include "support/json_fwd.h"

namespace cppbench::report {

/// The entries of a history.json. Fails with the file's name and what is wrong in it.
Json read_history(const fs::path& file);

std::string history_text(const std::string& name, const Json& entries);

/// The latest medians that were measured as the last one was.
std::vector<double> comparable_medians(const Json& entries);

}  // namespace cppbench::report
