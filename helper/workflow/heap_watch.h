#pragma once

#include "device/agent.h"
#include "recording/heap.h"
#include "symbols/heap/interception.h"

namespace cppbench::workflow {

/// Records the allocations of one executable, for a profile or for the gate.
class HeapWatch {
 public:
  /// Fails if the executable has an allocator in it that cannot be watched.
  explicit HeapWatch(const fs::path& executable) : interception_(symbols::plan_interception(executable)) {}

  device::RecordRequest request() const;

  /// Fails unless the counts are whole.
  recording::Heap read(const device::Recorded& recorded, const device::RecordedPart& part) const;

  /// Whether the program's own operator new is seen only through what it calls.
  bool counts_below_new() const { return interception_.unwatched_new.has_value(); }

 private:
  symbols::Interception interception_;
};

}  // namespace cppbench::workflow
