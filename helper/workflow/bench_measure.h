#pragma once

#include <optional>
#include <string>

#include "analysis/bench/result.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {

/// Builds the timed variant and measures it: against the baseline if that exists, else alone.
analysis::BenchResult measure_benchmark(Workbench& workbench,
                                        const std::optional<project::Baseline>& baseline);

/// Changes with whatever reaches the program, and with the files that it is said to read.
std::string invocation_id(const project::Invocation& invocation);

}  // namespace cppbench::workflow
