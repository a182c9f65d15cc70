#pragma once

#include <cstdint>
#include <vector>

#include "recording/events.h"
#include "support/files.h"

namespace cppbench::recording {

/// What was allocated with one stack, by one thread.
struct HeapSite {
  /// The allocator's entry and then return addresses, in Heap::mappings. One that was cut short ends with 0.
  std::vector<std::uint64_t> addresses;
  bool is_mapped = false;  // by mmap, and not from the allocator
  std::uint64_t allocations = 0;
  std::uint64_t bytes = 0;
  std::uint64_t short_lived = 0;
  std::uint64_t peak_bytes = 0;    // 0 in any process but the one with the highest peak
  std::uint64_t leaked_bytes = 0;  // live at the end, and not the runtime's own
};

/// The allocations of a size above half of `up_to_bytes`.
struct SizeClass {
  std::uint64_t up_to_bytes = 0;
  double allocations = 0;
  double bytes = 0;
};

/// The most bytes that were live in each of some equal steps of time. The last value is what stayed.
struct LiveBytes {
  double step_ns = 0;
  std::vector<std::uint64_t> bytes;
};

/// One run, over all its threads and processes; or only its regions, if it has any.
struct Heap {
  std::vector<Mapping> mappings;  // the code of all the processes, laid out in one address space
  std::vector<HeapSite> sites;
  std::vector<SizeClass> sizes;
  LiveBytes over_time;
  LiveBytes mapped_over_time;
  bool in_regions = false;
  bool new_hands_on = false;  // see format::heap::Plan::inlined_new
  bool stacks_shortened = false;
};

/// Reads what the heap pass left, also after a run that failed. Fails if the probe could not count
/// everything.
Heap read_heap(const fs::path& folder, bool in_regions);

}  // namespace cppbench::recording
