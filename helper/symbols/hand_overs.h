#pragma once

#include "recording/counts.h"
#include "symbols/symbolizer.h"

namespace cppbench::symbols {

/// GCC puts hooks into functions that it splits off the one in the source: a deleting destructor, which calls
/// the plain one, and the parts that resume or destroy a coroutine. This takes the second count of one
/// destruction, and the counts of those parts, out of `calls`. The contexts stay.
void discount_hand_overs(recording::Counts& counts, Symbolizer& symbolizer);

}  // namespace cppbench::symbols
