#pragma once

#include <cstdint>
#include <string_view>

#include "recording/events.h"

/// What Linux means by the names and numbers in a recording.
namespace cppbench::recording {

inline constexpr std::string_view kKernelPath = "[kernel.kallsyms]";

/// From an ELF header's e_machine.
Architecture architecture_of_machine(std::int64_t machine);

/// Compilers at run time also map their code from memory files, which have names but no content for us.
bool is_anonymous_memory(std::string_view path);

/// The bytes of this process's vDSO. A recording from this kernel need not carry its own.
std::string_view running_vdso();

}  // namespace cppbench::recording
