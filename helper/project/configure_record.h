#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace cppbench::project {

/// What CMake does not remember of the user's configures. cmake/scripts/record-configure.sh writes it to
/// <build>/cppbench/configure, for the user's eyes only.
struct ConfigureRecord {
  /// Of the last configure, with its preset's variables.
  std::vector<std::string> environment;
  /// The cache entries that any configure was given, with the value where that is known.
  std::map<std::string, std::optional<std::string>> definitions;
};

ConfigureRecord read_configure_record(const fs::path& build, const fs::path& source);

/// Does the script's job for a project that does not include our module.
void write_configure_record(const fs::path& build, const std::vector<std::string>& environment,
                            const std::vector<std::string>& definitions);

/// The earliest time there is if it has none.
fs::file_time_type time_of_configure_record(const fs::path& build);
fs::file_time_type time_of_last_configure(const fs::path& build);

}  // namespace cppbench::project
