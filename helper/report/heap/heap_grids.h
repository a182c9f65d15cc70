#pragma once

#include <string>

#include "analysis/profile_diff.h"
#include "report/bench/grid.h"

/// The heap in words and tables, for the terminal and for Markdown.
namespace cppbench::report {

/// "1,000 allocations of 1.50 MiB in a run; peak 64.0 KiB; nothing leaked". The profile must have a heap.
std::string heap_summary(const analysis::Profile& profile);

/// How the peak of resident memory divides. Empty if that is not known, or is of more than the heap's
/// figures.
std::string resident_memory_summary(const analysis::HeapProfile& heap);

/// The function's line that has most of a figure, as "parser.cpp:12". Empty if it is not known.
std::string heaviest_place(const analysis::HeapProfile& heap, std::uint32_t function,
                           const analysis::HeapFigure& figure);

/// The calling contexts that allocate most, each from the allocating line outwards. The profile must have a
/// heap.
std::string allocating_stacks_text(const analysis::Profile& profile);

/// It has a column for each figure that changed.
Grid heap_change_grid(const analysis::ProfileDiff& diff);

}  // namespace cppbench::report
