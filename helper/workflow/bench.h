#pragma once

#include "workflow/command.h"

namespace cppbench::workflow {

/// `cppbench bench`. Returns false if the gate failed, after it has said why.
bool bench_benchmark(project::Project& project, const project::Benchmark& benchmark,
                     const Presentation& presentation);

}  // namespace cppbench::workflow
