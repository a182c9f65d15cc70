#pragma once

#include <set>
#include <string>

#include "support/files.h"

namespace cppbench::project {

/// The symbols that an object file uses and does not define.
std::set<std::string> undefined_symbols(const fs::path& object);

/// Makes those of the symbols that the object file defines weak, in place.
void weaken_definitions(const fs::path& object, const std::set<std::string>& names);

}  // namespace cppbench::project
