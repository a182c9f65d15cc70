#pragma once

#include <stddef.h>

#include "format/probe_ring.h"

#pragma GCC visibility push(hidden)
namespace cppbench::probe {

/// Space in the ring to the agent. It takes no lock, so a signal handler may use one at any time.
class RingEntry {
 public:
  /// Waits a while for room. The entry is false if none comes, or if the agent does not listen.
  explicit RingEntry(size_t payload_size);

  explicit operator bool() const { return header_ != nullptr; }
  char* payload() const { return reinterpret_cast<char*>(header_ + 1); }

  /// Hands the entry over as the calling thread's, at this time.
  void send_from_thread(format::EntryKind kind) const;
  void send(format::EntryKind kind, uint64_t time_ns) const;

 private:
  format::EntryHeader* header_ = nullptr;
};

}  // namespace cppbench::probe
#pragma GCC visibility pop
