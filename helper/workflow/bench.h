#pragma once

#include "workflow/command.h"
#include "workflow/timing.h"

namespace cppbench::workflow {

/// Prints and stores what was measured, and explains a failed gate.
void report_timing(Workbench& workbench, Timing& timing, const Presentation& presentation);

/// `cppbench bench`. Returns false if the gate failed, after it has said why.
bool bench_benchmark(project::Project& project, const project::Benchmark& benchmark,
                     const Presentation& presentation);

}  // namespace cppbench::workflow
