#pragma once

#include "probe/trace/writer.h"

#pragma GCC visibility push(hidden)
namespace cppbench::probe::trace {

/// Once in a run, sends empty calls and zones through the real hooks into a lane of their own. `writer` is
/// this thread's, and is left as it was.
void calibrate(Writer& writer);

}  // namespace cppbench::probe::trace
#pragma GCC visibility pop
