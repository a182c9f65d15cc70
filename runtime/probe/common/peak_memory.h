#pragma once

#include <stdint.h>

#pragma GCC visibility push(hidden)
namespace cppbench::probe {

/// The peak resident size so far of this process or its largest child; 0 if it is not known. Unlike the
/// figure that the agent gets from the kernel, it owes nothing to the process that started us.
uint32_t peak_memory_kib();

}  // namespace cppbench::probe
#pragma GCC visibility pop
