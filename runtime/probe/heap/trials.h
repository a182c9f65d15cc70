#pragma once

#include <stdint.h>

/// Questions that only running some of the program's code can answer. That happens in a copy of the process,
/// which has no open files and is thrown away, so the program notices nothing. The answers go to the file.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::heap {

/// Whether the program's operator new makes one intercepted allocation for each of its own.
void try_operator_new(uintptr_t operator_new);

/// Which live blocks are no leaks: the C and C++ libraries release their own when a memory checker asks.
void find_runtime_blocks();

}  // namespace cppbench::probe::heap
#pragma GCC visibility pop
