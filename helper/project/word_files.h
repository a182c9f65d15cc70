#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"

/// Lists whose items may hold any text. Each item ends with a NUL, as in /proc/<pid>/environ.
namespace cppbench::project {

std::string pack_words(const std::vector<std::string>& words);
/// Ignores a last word that is not ended, as another process may still be writing it.
std::vector<std::string> unpack_words(std::string_view text);

/// Empty if there is no such file.
std::vector<std::string> read_words(const fs::path& file);
/// Leaves a file alone that holds these words already.
void write_words(const fs::path& file, const std::vector<std::string>& words);

}  // namespace cppbench::project
