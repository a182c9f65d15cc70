#pragma once

#include "probe/trace/writer.h"

#pragma GCC visibility push(hidden)
namespace cppbench::probe {

/// The calling thread's writer. It is null outside the timeline pass.
trace::Writer* current_writer();

}  // namespace cppbench::probe
#pragma GCC visibility pop
