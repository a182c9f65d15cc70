#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "recording/trace/event.h"
#include "recording/trace/trace.h"

namespace cppbench::recording::trace {

inline constexpr std::size_t kMostThreads = 500'000;
/// Room for open calls and zones, over all threads.
inline constexpr std::size_t kMostOpen = 3'000'000;

struct Thread {
  std::int32_t pid = 0;
  std::int32_t tid = 0;
  std::string name;
  bool ended = false;
  bool claimed = false;  // by a lane
  std::optional<std::uint32_t> rank;
};

/// What the sources of one merge share.
struct MergeState {
  explicit MergeState(const Trace& merged) : trace(merged) {}

  /// Ranks on different hosts may have one id for a process or a thread. The first keeps it, and the others
  /// get ids that no kernel gives. The functions below take these.
  std::int32_t unique_id(const Part& part, std::int32_t id);

  /// Adds the thread if it is new.
  std::uint32_t thread_index(std::int32_t pid, std::int32_t tid);
  /// The same, for a lane. Two that claim one id at a time, as in separate pid namespaces, get two threads.
  std::uint32_t claim_thread(std::int32_t pid, std::int32_t tid);
  /// The kernel has given this id to a new thread.
  void forget_ended(std::int32_t pid, std::int32_t tid);
  /// When the thread next ended or called exec, if the kernel told us.
  std::optional<std::uint64_t> next_end(std::int32_t tid, std::uint64_t after_ns) const;

  const Trace& trace;
  std::vector<Thread> threads;
  std::unordered_map<std::uint64_t, std::uint32_t> thread_indices;
  std::unordered_map<std::int32_t, std::vector<std::uint64_t>> ends;  // by tid
  std::unordered_map<std::uint64_t, std::int32_t> unique_ids;         // by rank and id
  std::unordered_map<std::int32_t, std::uint32_t> ranks_of_ids;
  bool has_states = false;
  bool cut_short = false;
  std::size_t room_for_open = kMostOpen;
  std::uint64_t too_deep = 0;  // calls and zones that were dropped for want of that room
  std::uint64_t bytes = 0;
};

/// One file's events, in time order.
class EventSource {
 public:
  virtual ~EventSource() = default;

  /// Adds events up to and including `limit_ns` until the batch is full. Returns a time that the next event
  /// is no earlier than, or nothing at the end.
  virtual std::optional<std::uint64_t> read(EventBatch& batch, std::uint64_t limit_ns) = 0;
};

}  // namespace cppbench::recording::trace
