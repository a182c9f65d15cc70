#include "recording/trace/lane_source.h"

#include <algorithm>
#include <bit>

namespace cppbench::recording::trace {
namespace {

using format::trace::Kind;
using format::trace::LongRecord;
using format::trace::Tag;

/// How far down the open zones an end looks for its beginning, so that stray ends stay cheap.
constexpr std::size_t kZonesSearched = 256;

std::uint32_t index_of_id(const std::vector<std::uint32_t>& numbers, std::uint32_t id) {
  return id < numbers.size() ? numbers[id] : 0;
}

}  // namespace

LaneSource::LaneSource(const Lane& lane, MergeState& merge)
    : lane_(lane),
      merge_(merge),
      scale_(merge.trace.scale),
      costs_(merge.trace.costs.value_or(HookCosts{})),
      position_(lane.moved.data()),
      segment_start_(position_),
      end_(position_ + lane.moved.size()) {
  merge.bytes += sizeof(format::trace::LaneHeader);
}

bool LaneSource::next_segment() {
  merge_.bytes += static_cast<std::uint64_t>(position_ - segment_start_);
  segment_start_ = end_ = position_;
  if (in_buffer_) return false;
  in_buffer_ = true;
  segment_start_ = position_ = lane_.buffered.data();
  end_ = position_ + lane_.buffered.size();
  return true;
}

void LaneSource::cut_short() {
  merge_.cut_short = was_cut_ = true;
  in_buffer_ = true;
  end_ = position_;
}

bool LaneSource::peek_long(Record& record) {
  if (static_cast<std::size_t>(end_ - position_) < sizeof(LongRecord)) return false;
  const auto stored = load<LongRecord>(position_);
  if (stored.kind < Kind::leave || stored.kind > Kind::anchor) {
    fail_damaged(lane_.file, position_, "a record of no known kind");
  }
  if (stored.size != sizeof stored + format::trace::payload_size(stored.kind)) {
    fail_damaged(lane_.file, position_, "a record of impossible length");
  }
  if (end_ - position_ < stored.size) return false;
  record = {stored.kind, stored.id, ticks_ + (stored.head >> format::trace::kTagBits), stored.size};
  if (stored.kind != Kind::time) return true;

  record.ticks = payload();
  if (record.ticks < ticks_) fail_damaged(lane_.file, position_, "time runs backwards");
  const double since_start =
      (static_cast<double>(record.ticks) - static_cast<double>(scale_.origin_ticks)) * scale_.ns_per_tick();
  if (since_start > kLongestTraceNs || record.ticks > ~std::uint64_t{0} / 2) {
    fail_damaged(lane_.file, position_, "an impossible time");
  }
  return true;
}

inline bool LaneSource::peek(Record& record) {
  for (;;) {
    const auto left = static_cast<std::size_t>(end_ - position_);
    std::uint32_t word = 0;
    if (left >= sizeof word) [[likely]] {
      word = load<std::uint32_t>(position_);
    } else if (left >= 2) {
      word = load<std::uint16_t>(position_);
    }
    const auto tag = static_cast<Tag>(word & ((1U << format::trace::kTagBits) - 1));
    const std::uint64_t short_ticks = ticks_ + ((word & 0xffff) >> format::trace::kTagBits);
    const std::uint32_t count = word >> format::trace::kTagBits;

    if (tag == Tag::leave) {
      record = {Kind::leave, 0, short_ticks, 2};
      return true;
    }
    if (left == 0 || (tag == Tag::end && in_buffer_)) {
      if (!next_segment()) return false;
    } else if (left < sizeof word || tag == Tag::end) {
      cut_short();
    } else if (tag <= Tag::zone_end) {
      record = {static_cast<Kind>(tag), word >> 16, short_ticks, sizeof word};
      return true;
    } else if (tag == Tag::advance) {
      record = {Kind::time, 0, ticks_ + count, sizeof word};
      return true;
    } else if (tag == Tag::skipped) {
      hooks_ns_ += count * costs_.left_out_call;
      position_ += sizeof word;
    } else if (peek_long(record)) {
      return true;
    } else {
      cut_short();
    }
  }
}

inline void LaneSource::add(Event& event, EventKind kind, EventBatch& batch) {
  if (thread_ == kNoThread) [[unlikely]]
    event.thread = thread_ = merge_.claim_thread(lane_.pid, tid_);
  event.kind = kind;
  batch.add(event);
}

inline bool LaneSource::open(std::vector<Open>& stack, Event& event, EventBatch& batch) {
  if (merge_.room_for_open == 0) [[unlikely]] {
    ++merge_.too_deep;
    return false;
  }
  --merge_.room_for_open;
  event.depth = static_cast<std::uint32_t>(stack.size());
  stack.push_back({ticks_, hooks_ns_, event.id});
  add(event, &stack == &calls_ ? EventKind::enter : EventKind::zone_begin, batch);
  return true;
}

inline LaneSource::Open LaneSource::close(std::vector<Open>& stack, EventKind kind, Event& event) {
  const Open began = stack.back();
  stack.pop_back();
  ++merge_.room_for_open;
  event.kind = kind;
  event.id = began.id;
  event.depth = static_cast<std::uint32_t>(stack.size());
  event.begin_ns = scale_.to_ns(began.ticks);
  return began;
}

bool LaneSource::cut_one(Event& event, EventBatch& batch) {
  if (!zones_.empty()) {
    close(zones_, EventKind::zone_cut, event);
  } else if (!calls_.empty()) {
    close(calls_, EventKind::call_cut, event);
  } else {
    return false;
  }
  batch.add(event);
  return true;
}

void LaneSource::release_thread() {
  if (thread_ != kNoThread) merge_.threads[thread_].claimed = false;
  thread_ = kNoThread;
  dropped_calls_ = 0;
}

bool LaneSource::end_zone(Event& event, EventBatch& batch) {
  const auto last = zones_.rbegin() + static_cast<std::ptrdiff_t>(std::min(zones_.size(), kZonesSearched));
  const auto match =
      std::find_if(zones_.rbegin(), last, [&](const Open& zone) { return zone.id == event.id; });
  if (match == last) {
    add(event, EventKind::stray_zone_end, batch);
    return true;
  }
  if (match != zones_.rbegin()) {
    cut_one(event, batch);
    return false;
  }
  hooks_ns_ += costs_.marker;
  event.value = hooks_ns_ - close(zones_, EventKind::zone_end, event).hooks_ns;
  batch.add(event);
  return true;
}

bool LaneSource::apply_rare(const Record& record, Event& event, EventBatch& batch) {
  const auto add_marker = [&](EventKind kind) {
    hooks_ns_ += costs_.marker;
    add(event, kind, batch);
  };
  event.id = index_of_id(merge_.trace.name_numbers, record.id);
  switch (record.kind) {
    case Kind::zone_begin:
      hooks_ns_ += costs_.marker;
      open(zones_, event, batch);
      break;
    case Kind::zone_end:
      return end_zone(event, batch);
    case Kind::mark:
      add_marker(EventKind::mark);
      break;
    case Kind::frame:
      add_marker(EventKind::frame);
      break;
    case Kind::counter:
    case Kind::monotonic_counter:
      event.value = std::bit_cast<double>(payload());
      add_marker(record.kind == Kind::counter ? EventKind::counter : EventKind::monotonic_counter);
      break;
    case Kind::reset:
      add_marker(EventKind::reset);
      break;
    case Kind::region:
      event.id = record.id != 0 ? 1 : 0;
      add_marker(EventKind::region);
      break;
    case Kind::anchor_width:
      anchor_width_ = record.id;
      break;
    case Kind::anchor:
      event.id = record.id;
      event.begin_ns = scale_.to_ns(std::min(payload(), ticks_));
      event.value = anchor_width_ * scale_.ns_per_tick();
      add_marker(EventKind::anchor);
      break;
    case Kind::thread:
      if (cut_one(event, batch)) return false;
      tid_ = static_cast<std::int32_t>(record.id);
      release_thread();
      break;
    case Kind::thread_name:
      if (thread_ != kNoThread) {
        const char* name = position_ + sizeof(LongRecord);
        merge_.threads[thread_].name.assign(name, strnlen(name, format::trace::kThreadNameSize));
      }
      break;
    case Kind::cpu:
      cpu_ = record.id < INT16_MAX ? static_cast<std::int16_t>(record.id) : std::int16_t{-1};
      break;
    case Kind::pause:
      hooks_ns_ += static_cast<double>(payload()) * scale_.ns_per_tick();
      break;
    default:
      break;
  }
  return true;
}

inline bool LaneSource::apply(const Record& record, Event& event, EventBatch& batch) {
  if (record.kind == Kind::enter) {
    hooks_ns_ += costs_.call - costs_.inside_call;
    event.id = index_of_id(merge_.trace.function_numbers, record.id);
    if (dropped_calls_ != 0 || !open(calls_, event, batch)) ++dropped_calls_;
  } else if (record.kind == Kind::leave) {
    hooks_ns_ += costs_.inside_call;
    if (dropped_calls_ != 0) {
      --dropped_calls_;
    } else if (!calls_.empty()) {  // a forked child leaves calls that its parent entered
      const Open began = close(calls_, EventKind::leave, event);
      const auto elapsed = static_cast<double>(static_cast<std::int64_t>(ticks_ - began.ticks));
      event.value = std::max(0.0, elapsed * scale_.ns_per_tick() - (hooks_ns_ - began.hooks_ns));
      batch.add(event);
    }
  } else {
    return apply_rare(record, event, batch);
  }
  return true;
}

std::optional<std::uint64_t> LaneSource::finish(EventBatch& batch, std::uint64_t limit_ns) {
  const std::uint64_t last_ns = scale_.to_ns(ticks_);
  // What is open lasted as long as the thread, unless events were lost.
  const bool whole = lane_.whole && !was_cut_;
  const std::uint64_t end_ns = whole ? merge_.next_end(tid_, last_ns).value_or(last_ns) : last_ns;
  while (!calls_.empty() || !zones_.empty()) {
    if (end_ns > limit_ns || batch.full()) return end_ns;
    Event event = event_at(end_ns);
    cut_one(event, batch);
  }
  release_thread();
  return std::nullopt;
}

std::optional<std::uint64_t> LaneSource::read(EventBatch& batch, std::uint64_t limit_ns) {
  releaser_.release_before(lane_.file, position_);
  for (Record record{}; peek(record);) {
    const std::uint64_t time_ns = scale_.to_ns(record.ticks);
    if (time_ns > limit_ns || batch.full()) return time_ns;
    const std::uint64_t earlier_ticks = std::exchange(ticks_, record.ticks);
    Event event = event_at(time_ns);
    if (apply(record, event, batch)) {
      position_ += record.size;
    } else {
      ticks_ = earlier_ticks;
    }
  }
  return finish(batch, limit_ns);
}

}  // namespace cppbench::recording::trace
