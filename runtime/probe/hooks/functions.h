#pragma once

#include <stdint.h>

#include "probe/trace/writer.h"

/// The functions that the hooks have seen in this process. A function's id is its cell in the counts file, or
/// in the timeline pass what the trace calls it.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::hooks {

/// Null if the address is new, or its module was replaced.
const uint32_t* known_function_id(uintptr_t function);

/// Defines the function if need be, through `writer` if there is one. Null if there is no room.
const uint32_t* function_id(uintptr_t function, trace::Writer* writer);

}  // namespace cppbench::probe::hooks
#pragma GCC visibility pop
