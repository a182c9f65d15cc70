#pragma once

#include <functional>

#include "analysis/heap/heap_stacks.h"
#include "analysis/ledger.h"

/// The heap's part in joining the passes. The ledger gets the whole numbers of a run, and they are divided by
/// a case's iterations once they have been added up, so that 3 allocations in each come out as exactly 3.
namespace cppbench::analysis {

void book_heap(const HeapObservations& heap, const std::function<CallPath(const HeapStack&)>& path_of,
               Ledger& ledger);

/// For the profile that the ledger has written.
void finish_heap(const HeapObservations& heap, symbols::Symbolizer& symbolizer, Profile& profile);

}  // namespace cppbench::analysis
