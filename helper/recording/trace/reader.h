#pragma once

#include <memory>
#include <queue>
#include <span>
#include <vector>

#include "recording/trace/event_source.h"

namespace cppbench::recording::trace {

/// Merges a trace's files in time order. Its memory follows the threads and their depth, not the events.
class Reader {
 public:
  explicit Reader(const Trace& trace);
  Reader(const Reader&) = delete;

  /// The next events, valid until the next call; none at the end. Fails with the name of a damaged file.
  std::span<const Event> next();

  /// Those seen so far, with their latest names.
  const std::vector<Thread>& threads() const { return merge_.threads; }

  /// Whether the kernel's context switches were recorded.
  bool has_states() const { return merge_.has_states; }

  /// These three are final once next() has reached the end.
  bool partial() const { return merge_.trace.unfinished || merge_.trace.stopped || merge_.cut_short; }
  std::uint64_t lost_events() const { return merge_.trace.lost_events + merge_.too_deep; }
  std::uint64_t bytes() const { return merge_.bytes; }

 private:
  using Waiting = std::pair<std::uint64_t, std::size_t>;  // a source's next time, and its index

  MergeState merge_;
  std::vector<std::unique_ptr<EventSource>> sources_;
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> waiting_;
  EventBatch batch_;
};

}  // namespace cppbench::recording::trace
