#include "probe/trace/lane.h"

#include <sys/prctl.h>

#include "probe/common/memory.h"
#include "probe/common/system_call.h"
#include "probe/trace/index.h"

namespace cppbench::probe::trace {
namespace {

using format::trace::Counted;
using format::trace::kLargeBufferEnd;
using format::trace::kSmallBufferEnd;
using format::trace::LaneHeader;
using format::trace::LongRecord;
using format::trace::Tag;

/// For one event with all the records that may go before it, and the zeros after it.
constexpr size_t kRoomForEvent = 256;

FileName lane_name(const Writer& writer) {
  FileName name;
  if (writer.calibrating == Writer::Calibrating::no) {
    name.add(format::trace::kLanePrefix).add(writer.lane);
  } else {
    name.add(format::trace::kCalibrationFile);
  }
  return name;
}

uint8_t* lane_start(const Writer& writer) { return reinterpret_cast<uint8_t*>(writer.header); }
uint8_t* buffer_start(const Writer& writer) { return lane_start(writer) + sizeof(LaneHeader); }

/// Makes the buffer end at `buffer_end`, keeping what it holds.
bool map_lane(Writer& writer, uint32_t buffer_end) {
  auto* header = static_cast<LaneHeader*>(map_file(lane_name(writer).text(), 0, buffer_end));
  if (header == nullptr) return false;
  LaneHeader* earlier = writer.header;
  const size_t used = earlier != nullptr ? static_cast<size_t>(writer.cursor - buffer_start(writer)) : 0;
  writer.header = header;
  if (earlier != nullptr) unmap(earlier, kSmallBufferEnd);
  header->buffer_end = buffer_end;
  writer.cursor = buffer_start(writer) + used;
  writer.room_end = lane_start(writer) + buffer_end - kRoomForEvent;
  // Takes the page faults now, in a pause that is timed.
  volatile uint8_t* pages = lane_start(writer);
  for (uint32_t offset = kSmallBufferEnd; offset < buffer_end; offset += kSmallBufferEnd) pages[offset] = 0;
  return true;
}

bool open_lane(Writer& writer) {
  writer.lane = __atomic_add_fetch(&run_index().lanes, 1, __ATOMIC_RELAXED);
  if (!map_lane(writer, kSmallBufferEnd)) return false;
  LaneHeader& header = *writer.header;
  header.version = format::trace::kVersion;
  header.pid = process_id();
  header.first = header.latest[0] = read_both_clocks(run_index().clock);
  __atomic_store_n(&header.magic, format::trace::kLaneMagic, __ATOMIC_RELEASE);
  return true;
}

/// Copying a warm buffer costs less than the page faults of fresh file-backed memory, and comes in one pause
/// of known length. At each step the file holds a whole trace, should the program be killed.
bool move_buffer_out(Writer& writer) {
  uint8_t* start = buffer_start(writer);
  const Bytes records = {start, static_cast<size_t>(writer.cursor - start)};
  if (!append_to_file(lane_name(writer).text(), &records, 1)) return false;
  *start = static_cast<uint8_t>(Tag::end);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  writer.header->moved_bytes += records.size;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  __builtin_memset(start, 0, records.size);
  writer.cursor = start;
  return true;
}

bool find_room(Writer& writer) {
  if (writer.header == nullptr) return open_lane(writer);
  if (!claim_bytes(writer.header->buffer_end)) return false;
  return writer.header->buffer_end == kSmallBufferEnd ? map_lane(writer, kLargeBufferEnd)
                                                      : move_buffer_out(writer);
}

/// Writes from the end, so that the record is whole once it has a tag.
void put_long(Writer& writer, Kind kind, uint64_t elapsed, uint32_t id, const uint64_t* payload) {
  const size_t payload_size = format::trace::payload_size(kind);
  for (size_t i = 0; i < payload_size / sizeof *payload; ++i) {
    __builtin_memcpy(writer.cursor + sizeof(LongRecord) + i * sizeof *payload, &payload[i], sizeof *payload);
  }
  const LongRecord record = {static_cast<uint16_t>(elapsed << format::trace::kTagBits | uint16_t(Tag::other)),
                             kind, static_cast<uint8_t>(sizeof record + payload_size), id};
  __builtin_memcpy(writer.cursor + offsetof(LongRecord, id), &record.id, sizeof record.id);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  __builtin_memcpy(writer.cursor, &record, offsetof(LongRecord, id));
  writer.cursor += record.size;
}

/// Returns the ticks that are left for the next record to carry.
uint64_t advance_to(Writer& writer, uint64_t ticks) {
  if (ticks <= writer.last_ticks) return 0;
  const uint64_t elapsed = ticks - writer.last_ticks;
  const bool first = writer.last_ticks == 0;
  writer.last_ticks = ticks;
  if (first || elapsed >= format::trace::kLongCount) {
    put_long(writer, Kind::time, 0, 0, &ticks);
  } else if (elapsed >= format::trace::kShortTicks) {
    put_word(writer, count_record(Counted::ticks, elapsed), 4);
  } else {
    return elapsed;
  }
  return 0;
}

void introduce_thread(Writer& writer) {
  put_long(writer, Kind::thread, 0, static_cast<uint32_t>(thread_id()), nullptr);
  writer.introduced = true;
  writer.cpu = -1;
  writer.name_hash = 0;
  writer.refreshed_ticks = 0;
  writer.refresh_gap = 0;
}

/// What the reader must know before the event.
void put_circumstances(Writer& writer) {
  // A move to another CPU takes microseconds, so the quick path need not look.
  if (const int cpu = current_cpu(); cpu != writer.cpu) {
    put_long(writer, Kind::cpu, 0, static_cast<uint32_t>(cpu), nullptr);
    writer.cpu = cpu;
  }
  if (writer.paused_ticks != 0) put_long(writer, Kind::pause, 0, 0, &writer.paused_ticks);
  writer.paused_ticks = 0;
  while (writer.skipped != 0) {
    const uint64_t count =
        writer.skipped < format::trace::kLongCount ? writer.skipped : format::trace::kLongCount - 1;
    put_word(writer, count_record(Counted::left_out_calls, count), 4);
    writer.skipped -= static_cast<uint32_t>(count);
  }
}

}  // namespace

bool make_room(Writer& writer) {
  if (writer.stopped) return false;
  if (writer.cursor < writer.room_end) return true;
  const format::trace::Clock clock = run_index().clock;
  const uint64_t before = read_ticks(clock);
  if (find_room(writer)) {
    writer.paused_ticks += read_ticks(clock) - before;
    return true;
  }
  writer.stopped = true;
  if (writer.header != nullptr) writer.header->stopped = 1;
  return false;
}

void write_event(Writer& writer, const Event& event) {
  if (!writer.introduced) introduce_thread(writer);
  const uint64_t elapsed = advance_to(writer, event.ticks);
  put_circumstances(writer);
  if (event.kind <= Kind::zone_end && event.id < format::trace::kShortIds) {
    put_short(writer, event.kind, event.id, elapsed);
  } else {
    if (event.kind == Kind::enter) writer.last_function = event.id;
    put_long(writer, event.kind, elapsed, event.id, &event.payload);
  }
}

void refresh_lane(Writer& writer) {
  LaneHeader& header = *writer.header;
  header.latest[header.newest ^ 1] = read_both_clocks(run_index().clock);
  __atomic_store_n(&header.newest, header.newest ^ 1, __ATOMIC_RELEASE);

  uint64_t name[format::trace::kThreadNameSize / sizeof(uint64_t)] = {0, 0};
  system_call(SYS_prctl, PR_GET_NAME, name);
  const uint64_t hash = format::trace::text_hash(reinterpret_cast<const char*>(name));
  if (hash != writer.name_hash) put_long(writer, Kind::thread_name, 0, 0, name);
  writer.name_hash = hash;
}

void count_lost(Writer& writer, uint64_t events) {
  if (writer.header != nullptr) {
    writer.header->lost_events += events;
  } else {
    __atomic_add_fetch(&run_index().lost_events, events, __ATOMIC_RELAXED);
  }
}

void close_lane(Writer& writer) {
  if (writer.header != nullptr) unmap(writer.header, writer.header->buffer_end);
}

}  // namespace cppbench::probe::trace
