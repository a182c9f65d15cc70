#include "recording/trace/lane_records.h"

#include "recording/trace/event.h"

namespace cppbench::recording::trace {

LaneRecords::LaneRecords(const Lane& lane, const TickScale& scale)
    : place{lane.moved.data(), lane.moved.data() + lane.moved.size()},
      lane_(lane),
      scale_(scale),
      segment_start_(place.position) {}

bool LaneRecords::next_segment() {
  bytes_ += static_cast<std::uint64_t>(place.position - segment_start_);
  segment_start_ = place.end = place.position;
  if (std::exchange(in_buffer_, true)) return false;
  segment_start_ = place.position = lane_.buffered.data();
  place.end = place.position + lane_.buffered.size();
  return true;
}

void LaneRecords::cut_short() {
  was_cut_ = true;
  in_buffer_ = true;
  place.end = place.position;
}

std::optional<Record> LaneRecords::peek_long() const {
  using format::trace::Kind;
  const auto require = [&](bool holds, std::string_view fault) {
    if (!holds) fail_damaged(lane_.file, place.position, fault);
  };
  if (static_cast<std::size_t>(place.end - place.position) < sizeof(format::trace::LongRecord))
    return std::nullopt;
  const auto stored = load<format::trace::LongRecord>(place.position);
  require(stored.kind >= Kind::leave && stored.kind <= Kind::anchor, "a record of no known kind");
  require(stored.size == sizeof stored + format::trace::payload_size(stored.kind),
          "a record of impossible length");
  if (place.end - place.position < stored.size) return std::nullopt;
  if (stored.kind != Kind::time) {
    return Record{stored.kind, stored.id, place.ticks + (stored.head >> format::trace::kTagBits),
                  stored.size};
  }

  const auto ticks = load<std::uint64_t>(place.payload());
  require(ticks >= place.ticks, "time runs backwards");
  const double ticks_since_start = static_cast<double>(ticks) - static_cast<double>(scale_.origin_ticks);
  require(ticks_since_start * scale_.ns_per_tick() <= kLongestTraceNs && ticks <= INT64_MAX,
          "an impossible time");
  return Record{Kind::time, 0, ticks, stored.size};
}

std::optional<Record> LaneRecords::peek() {
  using format::trace::Counted;
  using format::trace::Kind;
  using format::trace::Tag;
  releaser_.release_before(lane_.file, place.position);
  Record call;
  while (!place.peek_call(call)) {
    const auto left = static_cast<std::size_t>(place.end - place.position);
    const auto tag =
        left == 0 ? Tag::end : static_cast<Tag>(*place.position & ((1 << format::trace::kTagBits) - 1));
    if (left == 0 || (tag == Tag::end && in_buffer_)) {
      if (!next_segment()) return std::nullopt;
      continue;
    }
    if (left < sizeof(std::uint32_t) || tag == Tag::end) {
      cut_short();
      continue;
    }
    const auto word = load<std::uint32_t>(place.position);
    const std::uint32_t count = word >> format::trace::kCountShift;
    if (tag == Tag::zone_begin || tag == Tag::zone_end) {
      return Record{static_cast<Kind>(tag), word >> 16,
                    place.ticks + ((word & 0xffff) >> format::trace::kTagBits), sizeof word};
    }
    if (word == count_record(Counted::ticks, count))
      return Record{Kind::time, 0, place.ticks + count, sizeof word};
    if (tag == Tag::count) {
      left_out_calls_ += count;
      place.position += sizeof word;
    } else if (const std::optional<Record> record = peek_long()) {
      return record;
    } else {
      cut_short();
    }
  }
  return call;
}

}  // namespace cppbench::recording::trace
