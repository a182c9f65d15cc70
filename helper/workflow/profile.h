#pragma once

#include "workflow/command.h"

namespace cppbench::workflow {

/// `cppbench profile`
void profile_benchmark(project::Project& project, const project::Benchmark& benchmark,
                       const Presentation& presentation);

}  // namespace cppbench::workflow
