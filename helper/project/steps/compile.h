#pragma once

#include "project/steps/compile_command.h"
#include "support/files.h"

/// The first launcher of each compiler and linker in a variant.
namespace cppbench::project {

/// Returns the compiler's exit status.
int compile_for_variant(const fs::path& mirror, ToolWords command);

/// Returns the linker's exit status.
int link_for_variant(const fs::path& mirror, ToolWords command);

}  // namespace cppbench::project
