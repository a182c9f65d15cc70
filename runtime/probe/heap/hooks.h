#pragma once

#include "format/heap_functions.h"

/// What runs in place of the intercepted functions.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::heap {

/// One definition of a function of format::heap::kFunctions.
struct Definition {
  uintptr_t entry;  // where it begins
  uintptr_t real;   // what to call, so as not to come back to the hook
  const format::heap::Function* function;
};

/// By the function's index. A program may have both: an allocator that it keeps to itself, and the C
/// library's for everybody else.
extern Definition in_library[format::heap::kFunctionCount];
extern Definition in_executable[format::heap::kFunctionCount];

/// The address to call in place of in_library[function].
uintptr_t hook_for(size_t function);

/// For a disposable copy of the process. From now on nothing is recorded or released. Instead, allocations
/// are counted here, and released blocks are noted as the runtime's own.
void begin_trial();
extern unsigned trial_allocations;

}  // namespace cppbench::probe::heap

/// The thunk's way to the hook of in_executable[function]. Returns the result, or for a function without
/// one, `unchanged`.
extern "C" uintptr_t cppbench_heap_enter(size_t function, const uintptr_t* arguments, uintptr_t unchanged);
#pragma GCC visibility pop
