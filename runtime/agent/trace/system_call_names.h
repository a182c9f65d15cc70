#pragma once

#include <cstdint>
#include <string>

namespace cppbench::agent {

/// As the kernel's headers name it. One that is newer than those, or not `native`, is "syscall_<number>".
const std::string& system_call_name(std::int64_t number, bool native);

}  // namespace cppbench::agent
