#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "support/files.h"

namespace cppbench::project {

struct BinaryFacts {
  std::string identity;  // the build id in hex, else a fingerprint of the content
  bool calls_dlopen = false;
  bool starts_programs = false;
  bool has_sanitizer = false;  // it links the runtime of a sanitizer or of coverage
};

BinaryFacts read_binary_facts(const fs::path& path);

/// The address and the size of each of its functions.
std::set<std::pair<std::uint64_t, std::uint64_t>> read_function_places(const fs::path& path);

/// The sections that hold its strings, joined.
std::string read_constants(const fs::path& path);

bool is_elf_file(const fs::path& path);

}  // namespace cppbench::project
