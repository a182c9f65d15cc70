#pragma once

#include <string>

namespace cppbench::agent {

/// The ELF machine number of the file, or of the agent if the file is no ELF file.
int machine_of(const std::string& path);

/// In hex; empty if the file has none.
std::string build_id_of(const std::string& path);

/// The kernel's own shared library, as it is mapped here; empty if there is none.
std::string_view vdso_image();

}  // namespace cppbench::agent
