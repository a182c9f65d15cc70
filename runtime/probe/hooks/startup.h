#pragma once

#include <stdint.h>

#pragma GCC visibility push(hidden)
namespace cppbench::probe::hooks {

/// Counts a call that comes before the hooks have started, as that of an ifunc resolver does. The process may
/// have no relocations, thread-local storage or C library yet.
void count_early_call(uintptr_t function);

}  // namespace cppbench::probe::hooks
#pragma GCC visibility pop
