#pragma once

#include "analysis/bench/suite.h"
#include "support/json_fwd.h"

namespace cppbench::report {

/// The list of cases, without their results, which are in their own folders.
Json cases_to_json(const analysis::Suite& suite);

/// Fails with the file's name and what is wrong in it.
analysis::Suite read_cases_json(const fs::path& file);

}  // namespace cppbench::report
