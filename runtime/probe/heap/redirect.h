#pragma once

#include "format/heap_plan.h"
#include "probe/common/loaded_image.h"

/// Puts the hooks in the way of the allocator that the program has chosen. There must be only one thread.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::heap {

/// The functions that the shared libraries define: for every binary that is loaded, or will be.
/// False if the system refuses.
bool redirect_libraries(bool with_operators);

/// The functions that the executable defines. False if the system refuses.
bool redirect_executable(const LoadedImage& executable, const format::heap::Plan& plan);

/// The first shared library's function of that name, or 0.
uintptr_t library_function(const char* name);

}  // namespace cppbench::probe::heap
#pragma GCC visibility pop
