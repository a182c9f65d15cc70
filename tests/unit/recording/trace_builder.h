#pragma once

#include <algorithm>
#include <bit>
#include <deque>
#include <string>
#include <vector>

#include "format/trace.h"
#include "recording/trace/reader.h"

/// Traces for tests, written record by record. A tick is a nanosecond, and the trace starts at 0.
namespace cppbench::test {

template <typename Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

class LaneBuilder {
 public:
  using Counted = format::trace::Counted;
  using Kind = format::trace::Kind;
  using Tag = format::trace::Tag;

  static constexpr std::uint64_t kFirstTick = 1'000'000;

  explicit LaneBuilder(std::int32_t pid = 1) {
    header.magic = format::trace::kLaneMagic;
    header.version = format::trace::kVersion;
    header.pid = pid;
    header.buffer_end = format::trace::kSmallBufferEnd;
    header.first = header.latest[0] = {kFirstTick, kFirstTick};
  }

  LaneBuilder& at(std::uint64_t ns) { return record(Kind::time, 0, kFirstTick + ns); }
  LaneBuilder& thread(std::uint32_t tid) { return record(Kind::thread, tid); }
  LaneBuilder& enter(std::uint32_t id, std::uint32_t after_ns = 0) {
    return word(Tag::enter, id << 13 | after_ns);
  }
  LaneBuilder& leave(std::uint32_t after_ns = 0) {
    return raw(bytes_of(static_cast<std::uint16_t>(after_ns << 3 | static_cast<unsigned>(Tag::leave))));
  }
  LaneBuilder& begin(std::uint32_t name) { return word(Tag::zone_begin, name << 13); }
  LaneBuilder& end(std::uint32_t name) { return word(Tag::zone_end, name << 13); }
  LaneBuilder& counter(Kind kind, std::uint32_t name, double value) {
    return record(kind, name, std::bit_cast<std::uint64_t>(value));
  }

  LaneBuilder& advance(std::uint32_t ns) { return raw(bytes_of(count_record(Counted::ticks, ns))); }
  LaneBuilder& skip(std::uint32_t calls) {
    return raw(bytes_of(count_record(Counted::left_out_calls, calls)));
  }

  LaneBuilder& word(Tag tag, std::uint32_t rest) {
    return raw(bytes_of(rest << 3 | static_cast<unsigned>(tag)));
  }

  LaneBuilder& record(Kind kind, std::uint32_t id, std::uint64_t payload = 0) {
    std::string rest = bytes_of(payload);
    rest.resize(format::trace::payload_size(kind));
    const format::trace::LongRecord head{static_cast<std::uint16_t>(Tag::other), kind,
                                         static_cast<std::uint8_t>(sizeof head + rest.size()), id};
    return raw(bytes_of(head) + rest);
  }

  LaneBuilder& raw(const std::string& bytes) {
    if (buffered_.size() + bytes.size() > format::trace::kSmallBufferEnd - sizeof header) move_out();
    buffered_ += bytes;
    return *this;
  }

  LaneBuilder& move_out() {
    moved_ += std::exchange(buffered_, "");
    header.moved_bytes = moved_.size();
    return *this;
  }

  std::string file() const {
    std::string bytes = bytes_of(header) + buffered_;
    bytes.resize(format::trace::kSmallBufferEnd);
    return bytes + moved_;
  }

  format::trace::LaneHeader header{};

 private:
  std::string moved_;
  std::string buffered_;
};

/// Functions 1 to 9 and names 1 to 9, which are "a" to "i", are defined. It must outlive what it opens.
class TraceBuilder {
 public:
  static constexpr std::uint32_t kDefined = 9;

  TraceBuilder() {
    using format::trace::Definition;
    index = bytes_of(format::trace::IndexHeader{format::trace::kIndexMagic, format::trace::kVersion,
                                                format::trace::Clock::monotonic, 1});
    for (std::uint32_t id = 1; id <= kDefined; ++id) {
      index += bytes_of(Definition{Definition::Kind::function, 0, 4, id, id}) + "/bin";
      index += bytes_of(Definition{Definition::Kind::name, 0, 1, id, 0}) + static_cast<char>('a' + id - 1);
    }
  }

  TraceBuilder& add(const LaneBuilder& lane) { return add(lane.file()); }
  TraceBuilder& add(std::string lane) {
    lanes_.push_back(std::move(lane));
    return *this;
  }

  recording::trace::Trace open() const {
    recording::trace::TraceFiles files{recording::trace::TraceFile{"trace.index", index}};
    for (const std::string& lane : lanes_) {
      files.lanes.push_back({"trace." + std::to_string(files.lanes.size() + 1), lane});
    }
    if (!calibration.empty()) files.calibration = {"trace.calibration", calibration};
    if (!observations.empty()) files.observations.push_back({"trace.threads", observations});
    return recording::trace::open_trace(std::move(files));
  }

  std::string index;
  std::string calibration;
  std::string observations;

 private:
  std::deque<std::string> lanes_;
};

inline std::vector<recording::trace::Event> read_to_end(recording::trace::Reader& reader) {
  std::vector<recording::trace::Event> all;
  for (auto events = reader.next(); !events.empty(); events = reader.next()) {
    all.insert(all.end(), events.begin(), events.end());
  }
  return all;
}

}  // namespace cppbench::test
