#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "support/files.h"

namespace cppbench::project {

/// What a configure preset sets, with those that it inherits from.
struct Preset {
  std::map<std::string, std::optional<std::string>> cache_variables;  // no value where only CMake knows it
  std::set<std::string> environment_names;
};

/// Empty if the project no longer has it.
Preset read_preset(const fs::path& source, const std::string& name);

}  // namespace cppbench::project
