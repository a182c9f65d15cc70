#pragma once

#include <cstdint>
#include <vector>

#include "recording/trace/event_source.h"
#include "recording/trace/lane_records.h"

namespace cppbench::recording::trace {

/// Turns a lane's records into events: pairs the beginnings and ends of its calls and zones, and keeps count
/// of the hooks' time.
class LaneSource final : public EventSource {
 public:
  LaneSource(const Lane& lane, const Part& part, MergeState& merge);

  std::optional<std::uint64_t> read(EventBatch& batch, std::uint64_t limit_ns) override;

 private:
  struct Open {
    std::uint64_t time_ns = 0;
    double hooks_ns = 0;
    std::uint32_t id = 0;
  };

  /// The open calls or zones. Those past the end of `room` are only counted.
  struct Stack {
    std::vector<Open> room;
    std::size_t depth = 0;
  };

  /// Takes this record of a call, and as many as it can of those that follow.
  void read_calls(Record record, EventBatch& batch, std::uint64_t limit_ns);

  /// These two return false if the record has more events to give.
  bool read_other(const Record& record, std::uint64_t time_ns, EventBatch& batch);
  bool end_zone(std::uint32_t name, std::uint64_t time_ns, EventBatch& batch);
  void begin_zone(std::uint32_t name, std::uint64_t time_ns, EventBatch& batch);

  Event& add(EventKind kind, std::uint32_t id, std::uint64_t time_ns, EventBatch& batch);
  /// Counts a dropped event if the merge has no more room.
  bool grow(Stack& stack);
  void close(Stack& stack, EventKind kind, std::uint64_t time_ns, EventBatch& batch);
  /// Ends one of the thread's calls and zones, if any is open.
  bool cut_one(std::uint64_t time_ns, EventBatch& batch);
  std::uint32_t thread();
  void release_thread();
  std::optional<std::uint64_t> finish(EventBatch& batch, std::uint64_t limit_ns);

  static constexpr std::uint32_t kNoThread = ~0U;

  const Lane& lane_;
  const Part& part_;
  MergeState& merge_;
  const TickScale scale_;
  const HookCosts costs_;
  LaneRecords records_;

  double hooks_ns_ = 0;
  std::int32_t tid_ = 0;
  std::uint32_t thread_ = kNoThread;
  std::int16_t cpu_ = -1;
  std::uint32_t anchor_width_ = 0;
  Stack calls_;
  Stack zones_;
};

}  // namespace cppbench::recording::trace
