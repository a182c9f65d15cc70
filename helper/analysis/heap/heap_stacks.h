#pragma once

#include "analysis/heap/heap_cost.h"
#include "support/warning.h"
#include "symbols/symbolizer.h"

namespace cppbench::analysis {

/// What was allocated with one stack, in a whole run.
struct HeapStack {
  /// Leaf first, from the one that holds the function that is charged.
  std::vector<symbols::LocationId> locations;
  bool truncated = false;
  /// The nearest function of the user's. On a stack without one, the allocator's caller.
  symbols::FunctionId charged = 0;
  HeapCost cost;
};

/// One recording of the heap pass, with its stacks resolved.
struct HeapObservations {
  std::vector<HeapStack> stacks;
  HeapProfile profile;  // without the total and the lines
  double iterations = 1;
  Warnings notes;
};

HeapObservations resolve_heap(const recording::Heap& heap, symbols::Symbolizer& symbolizer);

/// As with the processes of one program, the figures add up and the highest peak stands for the run.
HeapObservations sum_of_ranks(HeapObservations sum, HeapObservations more);

/// Replaces the figures that are of a moment by those of another run. What many iterations of a case hold at
/// their peak says nothing about one.
void take_peak_from(HeapObservations single, HeapObservations& many);

}  // namespace cppbench::analysis
