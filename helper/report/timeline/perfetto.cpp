// Perfetto's protobuf trace, as track events on one sequence.

#include <protozero/pbf_writer.hpp>
#include <set>

#include "report/timeline/block_writer.h"
#include "report/timeline/formats.h"
#include "report/timeline/track_writer.h"

namespace cppbench::report {
namespace {

class PerfettoWriter final : public TrackWriter {
 public:
  explicit PerfettoWriter(OutputFile& file) : output_(file) {}

  void start(const std::vector<std::string>& names) override {
    write_packet([&](Message& packet) {
      packet.add_uint32(kPacketFlags, kStateCleared);
      Message interned(packet, kPacketInternedData);
      intern(interned, kInternedCategories, kSliceKindNames);
      intern(interned, kInternedEventNames, names);
    });
  }

  void declare(const Track& track) override {
    if (processes_.insert(track.pid).second) describe_process(track.pid, "");
    describe(track);
  }

  void begin(const Slice& slice) override { write_slice(kSliceBegin, slice); }
  void instant(const Slice& slice) override { write_slice(kInstant, slice); }

  void end(std::uint32_t track, std::uint64_t time_ns) override {
    write_event(kSliceEnd, track, time_ns, [](char* out) { return out; });
  }

  void value(std::uint32_t track, std::uint64_t time_ns, double value) override {
    write_event(kCounter, track, time_ns, [&](char* out) {
      out = put_varint(out, kEventDoubleValue << 3 | kFixed64);
      return BlockWriter::put(out, {reinterpret_cast<const char*>(&value), sizeof value});
    });
  }

  void finish(const std::vector<Track>& tracks) override {
    for (const Track& track : tracks) {
      if (track.kind != Track::Kind::calls) continue;
      describe(track);
      if (track.tid == track.pid) describe_process(track.pid, track.process_name);
    }
    output_.flush();
  }

 private:
  using Message = protozero::pbf_writer;

  // Field numbers, each named after its message.
  enum : std::uint8_t {
    kTracePacket = 1,
    kPacketTimestamp = 8,
    kPacketSequence = 10,
    kPacketTrackEvent = 11,
    kPacketInternedData = 12,
    kPacketFlags = 13,
    kPacketTrackDescriptor = 60,
    kInternedCategories = 1,
    kInternedEventNames = 2,
    kEntryId = 1,
    kEntryName = 2,
    kTrackUuid = 1,
    kTrackName = 2,
    kTrackProcess = 3,
    kTrackThread = 4,
    kTrackParent = 5,
    kTrackCounter = 8,
    kProcessPid = 1,
    kProcessName = 6,
    kThreadPid = 1,
    kThreadTid = 2,
    kThreadName = 5,
    kEventCategory = 3,
    kEventAnnotation = 4,
    kEventType = 9,
    kEventName = 10,
    kEventTrack = 11,
    kEventDoubleValue = 44,
    kAnnotationInteger = 4,
    kAnnotationName = 10,
  };
  enum EventType : std::uint8_t { kSliceBegin = 1, kSliceEnd, kInstant, kCounter };

  static constexpr unsigned kFixed64 = 1;
  static constexpr unsigned kLengthDelimited = 2;
  static constexpr unsigned kStateCleared = 1;
  static constexpr unsigned kNeedsState = 2;
  static constexpr unsigned kOnlySequence = 1;  // without one, events vanish and no error is counted

  static std::uint64_t process_uuid(std::int32_t pid) {
    return std::uint64_t{1} << 32 | static_cast<std::uint32_t>(pid);
  }

  template <typename Fill>
  void write_packet(const Fill& fill) {
    std::string bytes;
    {
      Message trace(bytes);
      Message packet(trace, kTracePacket);
      packet.add_uint32(kPacketSequence, kOnlySequence);
      fill(packet);
    }
    output_.write(bytes);
  }

  template <typename Names>
  static void intern(Message& interned, protozero::pbf_tag_type table, const Names& names) {
    for (std::size_t index = 0; index < names.size(); ++index) {
      Message entry(interned, table);
      entry.add_uint64(kEntryId, index + 1);
      entry.add_string(kEntryName, names[index]);
    }
  }

  void describe_process(std::int32_t pid, const std::string& name) {
    write_packet([&](Message& packet) {
      Message descriptor(packet, kPacketTrackDescriptor);
      descriptor.add_uint64(kTrackUuid, process_uuid(pid));
      Message process(descriptor, kTrackProcess);
      process.add_int32(kProcessPid, pid);
      if (!name.empty()) process.add_string(kProcessName, name);
    });
  }

  void describe(const Track& track) {
    write_packet([&](Message& packet) {
      Message descriptor(packet, kPacketTrackDescriptor);
      descriptor.add_uint64(kTrackUuid, track.id);
      if (track.kind == Track::Kind::calls) {
        Message thread(descriptor, kTrackThread);
        thread.add_int32(kThreadPid, track.pid);
        thread.add_int32(kThreadTid, track.tid);
        if (!track.name.empty()) thread.add_string(kThreadName, track.name);
        return;
      }
      descriptor.add_uint64(kTrackParent, track.parent != 0 ? track.parent : process_uuid(track.pid));
      descriptor.add_string(kTrackName, track.name);
      if (track.kind == Track::Kind::counter) descriptor.add_message(kTrackCounter, "", 0);
    });
  }

  [[gnu::always_inline]] static char* put_varint(char* out, std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
    *out = static_cast<char>(value);
    return out + 1;
  }

  [[gnu::always_inline]] static char* put_field(char* out, unsigned field, std::uint64_t value) {
    return put_varint(put_varint(out, field << 3), value);
  }

  /// For a message below 128 bytes, whose length fits the byte that is left for it. pbf_writer allows for any
  /// length and then moves the message, which would take most of an export's time.
  template <typename Fill>
  static char* put_short_message(char* out, unsigned field, const Fill& fill) {
    char* length = put_varint(out, field << 3 | kLengthDelimited);
    char* end = fill(length + 1);
    *length = static_cast<char>(end - length - 1);
    return end;
  }

  template <typename Fill>
  void write_event(EventType type, std::uint32_t track, std::uint64_t time_ns, const Fill& fill) {
    output_.keep(put_short_message(output_.reserve(), kTracePacket, [&](char* packet) {
      packet = put_field(put_field(packet, kPacketTimestamp, time_ns), kPacketSequence, kOnlySequence);
      if (type == kSliceBegin || type == kInstant) packet = put_field(packet, kPacketFlags, kNeedsState);
      return put_short_message(packet, kPacketTrackEvent, [&](char* event) {
        return fill(put_field(put_field(event, kEventType, type), kEventTrack, track));
      });
    }));
  }

  void write_slice(EventType type, const Slice& slice) {
    write_event(type, slice.track, slice.time_ns, [&](char* out) {
      out = put_field(out, kEventName, slice.name + 1);
      out = put_field(out, kEventCategory, static_cast<unsigned>(slice.kind) + 1);
      if (slice.cpu < 0) return out;
      return put_short_message(out, kEventAnnotation, [&](char* annotation) {
        annotation = put_short_message(annotation, kAnnotationName,
                                       [](char* name) { return BlockWriter::put(name, "cpu"); });
        return put_field(annotation, kAnnotationInteger, static_cast<std::uint64_t>(slice.cpu));
      });
    });
  }

  BlockWriter output_;
  std::set<std::int32_t> processes_;
};

}  // namespace

void write_perfetto(const KeptTrace& kept, OutputFile& output) {
  PerfettoWriter writer(output);
  draw_tracks(kept, writer);
}

}  // namespace cppbench::report
