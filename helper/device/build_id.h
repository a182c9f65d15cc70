#pragma once

#include <string>

#include "support/files.h"

namespace cppbench::device {

/// In hex. Empty if the file cannot be read, is no ELF file, or has none.
std::string build_id_of(const fs::path& file);

}  // namespace cppbench::device
