#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "recording/heap.h"

namespace cppbench::analysis {

/// What some code asked of the heap. Bytes are as asked for, without the allocator's overhead.
struct HeapCost {
  double allocations = 0;
  double allocated_bytes = 0;
  double peak_bytes = 0;  // what it held at the moment of the heap's peak
  double leaked_bytes = 0;
  double short_lived = 0;   // allocations that a reserve or a buffer on the stack would save
  double mapped_bytes = 0;  // what it held from mmap, at the peak of that

  HeapCost& operator+=(const HeapCost& more);
  bool operator==(const HeapCost&) const = default;
};

/// One member of HeapCost. Reports walk the table of these.
struct HeapFigure {
  double HeapCost::*member;
  const char* name;  // in JSON, and for `export --weight`
  const char* title;
  const char* pprof_name;
  bool is_bytes;
  bool is_of_a_moment;  // otherwise it adds up over a run, and so over the iterations of a case

  std::string text(double amount) const;
};

inline constexpr HeapFigure kAllocations{&HeapCost::allocations, "allocations", "allocations",
                                         "alloc_objects",        false,         false};
inline constexpr HeapFigure kAllocatedBytes{
    &HeapCost::allocated_bytes, "allocated_bytes", "allocated", "alloc_space", true, false};
inline constexpr HeapFigure kPeakBytes{&HeapCost::peak_bytes, "peak_bytes", "at the peak",
                                       "peak_space",          true,         true};
inline constexpr HeapFigure kLeakedBytes{&HeapCost::leaked_bytes, "leaked_bytes", "leaked",
                                         "leaked_space",          true,           false};
inline constexpr HeapFigure kShortLived{&HeapCost::short_lived, "short_lived", "short-lived",
                                        "short_lived_objects",  false,         false};
inline constexpr HeapFigure kMappedBytes{&HeapCost::mapped_bytes, "mapped_bytes", "from mmap",
                                         "mapped_space",          true,           true};
inline constexpr std::array kHeapFigures{kAllocations, kAllocatedBytes, kPeakBytes,
                                         kLeakedBytes, kShortLived,     kMappedBytes};

/// What one line of a function asked for, itself or through a library.
struct HeapLine {
  std::uint32_t function = 0;  // an index into Profile::functions
  std::string file;            // empty if not known
  std::uint32_t line = 0;
  HeapCost cost;
};

/// What a profile knows of the heap beside the costs in its tree.
struct HeapProfile {
  HeapCost total;
  bool in_regions = false;                    // only what was allocated in them counts, also for the peak
  std::optional<double> resident_peak_bytes;  // of the timed runs
  std::vector<HeapLine> lines;                // by falling allocations
  std::vector<recording::SizeClass> sizes;
  recording::LiveBytes over_time;
  recording::LiveBytes mapped_over_time;
};

}  // namespace cppbench::analysis
