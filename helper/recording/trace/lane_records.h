#pragma once

#include <cstdint>
#include <optional>

#include "format/trace.h"
#include "recording/trace/bytes.h"

namespace cppbench::recording::trace {

struct Record {
  format::trace::Kind kind{};
  std::uint32_t id = 0;
  std::uint64_t ticks = 0;
  std::size_t size = 0;
};

/// A place in a lane, with all that the next record's meaning depends on. It is small enough for a loop to
/// keep a copy in registers.
struct LanePlace {
  const char* position = nullptr;
  const char* end = nullptr;  // of the moved or the buffered records
  std::uint64_t ticks = 0;
  std::uint32_t last_function = 0;

  /// Decodes the next record if it is a call's short one, as nearly all are.
  bool peek_call(Record& record) const {
    using format::trace::Kind;
    using format::trace::Tag;
    if (end - position < 2) return false;
    const auto head = load<std::uint16_t>(position);
    const auto tag = static_cast<Tag>(head % (1U << format::trace::kTagBits));
    const std::uint64_t now = ticks + (head >> format::trace::kTagBits);
    if (tag == Tag::leave) {
      record = {Kind::leave, 0, now, 2};
    } else if (tag == Tag::enter_again) {
      record = {Kind::enter, last_function, now, 2};
    } else if (tag == Tag::enter && end - position >= 4) {
      record = {Kind::enter, load<std::uint16_t>(position + 2), now, 4};
    } else {
      return false;
    }
    return true;
  }

  void pass(const Record& record) {
    position += record.size;
    ticks = record.ticks;
    if (record.kind == format::trace::Kind::enter) last_function = record.id;
  }

  /// Of the long record that comes next.
  const char* payload() const { return position + sizeof(format::trace::LongRecord); }
};

/// Decodes and checks a lane's records, up to the last whole one.
class LaneRecords {
 public:
  LaneRecords(const Lane& lane, const TickScale& scale);

  /// The next record, which `place` has yet to pass. Nothing at the end.
  std::optional<Record> peek();

  /// The calls of left-out functions that peek() has come across since this was last asked.
  std::uint64_t take_left_out_calls() { return std::exchange(left_out_calls_, 0); }

  /// These two are final at the end.
  bool was_cut() const { return was_cut_; }
  std::uint64_t bytes() const { return bytes_; }

  LanePlace place;

 private:
  std::optional<Record> peek_long() const;
  bool next_segment();
  void cut_short();

  const Lane& lane_;
  const TickScale& scale_;
  const char* segment_start_;
  bool in_buffer_ = false;
  bool was_cut_ = false;
  std::uint64_t left_out_calls_ = 0;
  std::uint64_t bytes_ = sizeof(format::trace::LaneHeader);
  PageReleaser releaser_;
};

}  // namespace cppbench::recording::trace
