#pragma once

#include "project/steps/compile_command.h"

namespace cppbench::project {

/// GCC puts hooks into a naked function, which has no frame to keep its arguments in, and no option leaves
/// such functions out. If a step that has run read the declaration of one, this gives
/// the definitions that add no_instrument_function wherever the attribute is written.
ToolWords definitions_for_naked_functions(const CompileStep& step);

}  // namespace cppbench::project
