#pragma once

#include <cstdint>
#include <vector>

#include "format/trace.h"
#include "recording/trace/bytes.h"
#include "recording/trace/event_source.h"

namespace cppbench::recording::trace {

/// Decodes a lane, pairs the beginnings and ends of its calls and zones, and keeps count of the hooks' time.
class LaneSource final : public EventSource {
 public:
  LaneSource(const Lane& lane, MergeState& merge);

  std::optional<std::uint64_t> read(EventBatch& batch, std::uint64_t limit_ns) override;

 private:
  struct Record {
    format::trace::Kind kind;
    std::uint32_t id;
    std::uint64_t ticks;
    std::size_t size;
  };

  struct Open {
    std::uint64_t ticks;
    double hooks_ns;
    std::uint32_t id;
  };

  /// Decodes the next record that is more than a count, without passing it. False at the end.
  bool peek(Record& record);
  bool peek_long(Record& record);
  bool next_segment();
  void cut_short();

  /// Each returns false if the record is not yet done with, because it gives more than one event.
  bool apply(const Record& record, Event& event, EventBatch& batch);
  bool apply_rare(const Record& record, Event& event, EventBatch& batch);
  bool end_zone(Event& event, EventBatch& batch);

  bool open(std::vector<Open>& stack, Event& event, EventBatch& batch);
  Open close(std::vector<Open>& stack, EventKind kind, Event& event);
  /// Ends one of the thread's calls and zones, if any is open.
  bool cut_one(Event& event, EventBatch& batch);
  void release_thread();
  std::optional<std::uint64_t> finish(EventBatch& batch, std::uint64_t limit_ns);

  Event event_at(std::uint64_t time_ns) const {
    return {time_ns, 0, 0, 0, thread_, 0, cpu_, EventKind::mark};
  }
  void add(Event& event, EventKind kind, EventBatch& batch);
  std::uint64_t payload() const { return load<std::uint64_t>(position_ + sizeof(format::trace::LongRecord)); }

  static constexpr std::uint32_t kNoThread = ~0U;

  const Lane& lane_;
  MergeState& merge_;
  const TickScale scale_;
  const HookCosts costs_;
  const char* position_;
  const char* segment_start_;
  const char* end_;
  bool in_buffer_ = false;
  bool was_cut_ = false;
  PageReleaser releaser_;

  std::uint64_t ticks_ = 0;
  double hooks_ns_ = 0;
  std::int32_t tid_ = 0;
  std::uint32_t thread_ = kNoThread;
  std::int16_t cpu_ = -1;
  std::uint32_t anchor_width_ = 0;
  std::vector<Open> calls_;
  std::vector<Open> zones_;
  std::uint64_t dropped_calls_ = 0;
};

}  // namespace cppbench::recording::trace
