#pragma once

#include <string>

#include "support/files.h"

namespace cppbench::project {

/// Where the adapters of runtime/harness/harnesses.def are.
fs::path adapters_folder();

/// What to append to the copy of this file: if it is a harness's header, the lines that include its adapter.
///
/// A header on the include path gets them from a stub; see VariantHarness.cmake. No stub can come before one
/// that a project keeps among its sources and includes by a relative path, as many do with catch.hpp.
std::string adapter_lines_for(const fs::path& file);

}  // namespace cppbench::project
