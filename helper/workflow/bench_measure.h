#pragma once

#include <optional>
#include <string>

#include "analysis/bench/result.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {

/// Builds the timed variant and measures its whole process, with the values of the combination that is
/// selected: against the baseline if that exists, else alone.
analysis::BenchResult measure_program(Workbench& workbench, const std::optional<project::Baseline>& baseline);

}  // namespace cppbench::workflow
