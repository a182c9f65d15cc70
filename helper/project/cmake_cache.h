#pragma once

#include <map>
#include <string>
#include <string_view>

#include "support/files.h"

namespace cppbench::project {

struct CacheEntry {
  std::string type;
  std::string value;
  std::string help;
};

using Cache = std::map<std::string, CacheEntry>;

/// Reads the text of a CMakeCache.txt.
Cache parse_cache(std::string_view text);
/// Empty for a tree that has none.
Cache read_cache(const fs::path& build);

/// Empty if there is no such entry.
std::string cache_value(const Cache& cache, const std::string& name);

/// A script for `cmake -C` that sets the entries.
std::string cache_script(const Cache& cache);

/// As CMake's if() judges a value.
bool is_true(std::string_view value);

std::string upper_case(std::string text);
std::string lower_case(std::string text);

}  // namespace cppbench::project
