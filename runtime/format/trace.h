#pragma once

#include <stddef.h>
#include <stdint.h>

/// The timeline pass's files. All numbers are little-endian, and every field has one size and place on all
/// targets.
///
///   trace.index        IndexHeader, then a Definition for each function and name that the run used
///   trace.<number>     a lane: LaneHeader, the buffer, then the records that were moved out of the buffer
///   trace.calibration  a lane of empty calls and zones, which shows what the hooks cost
///
/// One thread at a time writes a lane, and a later thread of the same process may carry it on. Its records
/// are those past the buffer, followed by those in it.
namespace cppbench::format::trace {

inline constexpr char kIndexFile[] = "trace.index";
inline constexpr char kLanePrefix[] = "trace.";
inline constexpr char kCalibrationFile[] = "trace.calibration";

/// Each round of calibration is this many empty calls, one call around as many left-out ones, and as many
/// zones.
inline constexpr int kCalibrationRepeats = 64;

inline constexpr uint32_t kIndexMagic = 0x49544243;  // "CBTI"
inline constexpr uint32_t kLaneMagic = 0x4c544243;   // "CBTL"
inline constexpr uint32_t kVersion = 1;

/// The most bytes of records for the whole run, in decimal.
inline constexpr char kLimitSetting[] = "TRACE_LIMIT";
/// The function_key() of each function not to trace, in rising order, as 16 hex digits each.
inline constexpr char kLeftOutSetting[] = "TRACE_LEFT_OUT";

/// An executable mapping named by this, the run, a dash and a number shows a mark to any recorder that is
/// watching.
inline constexpr char kAnchorPrefix[] = "cppbench-mark-";

enum class Clock : uint32_t { undecided, counter, monotonic };

/// Mapped by every process of the run.
struct alignas(8) IndexHeader {
  uint32_t magic;
  uint32_t version;
  Clock clock;
  uint32_t finished;  // the program ended in an orderly way
  uint32_t lanes;     // these four count the numbers handed out
  uint32_t functions;
  uint32_t names;
  uint32_t anchors;
  uint64_t run;  // tells it from others
  uint64_t bytes;
  uint64_t lost_events;  // beside those that the lanes count
};
static_assert(sizeof(IndexHeader) == 56);

/// The id of a function or name that could not be defined.
inline constexpr uint32_t kUnnamed = 0;
/// A longer name is cut.
inline constexpr size_t kLongestName = 1024;

/// Followed by the build id, then the module's path or the name.
struct alignas(8) Definition {
  enum class Kind : uint8_t { function = 1, name };

  Kind kind;
  uint8_t build_id_size;
  uint16_t text_size;
  uint32_t id;
  uint64_t elf_address;
};
static_assert(sizeof(Definition) == 16);

/// One moment on both clocks.
struct alignas(8) ClockReading {
  uint64_t ticks;
  uint64_t ns;
};

struct alignas(8) LaneHeader {
  uint32_t magic;
  uint32_t version;
  int32_t pid;
  uint32_t buffer_end;   // from the start of the file
  uint64_t moved_bytes;  // of records past the buffer
  uint64_t lost_events;
  uint32_t stopped;  // the size limit was reached, or the disk was full
  uint32_t newest;   // which of `latest` is whole, should the program die while writing the other
  ClockReading first;
  ClockReading latest[2];
};
static_assert(sizeof(LaneHeader) == 88);

/// A lane starts small, so that the disk follows the events and not the threads.
inline constexpr uint32_t kSmallBufferEnd = 4 * 1024;
inline constexpr uint32_t kLargeBufferEnd = 128 * 1024;

/// The low three bits of a record. The next 13 are the ticks since the record before, except where noted.
enum class Tag : uint8_t {
  end,         // of what the buffer holds
  leave,       // 2 bytes
  enter,       // 4 bytes, the last two a function's id
  zone_begin,  // 4 bytes, the last two a name's id
  zone_end,
  enter_again,  // 2 bytes: the function that the lane entered last
  count,        // 4 bytes: a bit for what is counted, then 28 bits
  other,        // a LongRecord
};

inline constexpr unsigned kTagBits = 3;
inline constexpr uint64_t kShortTicks = uint64_t{1} << 13;
inline constexpr uint32_t kShortIds = uint32_t{1} << 16;

enum class Counted : uint8_t { ticks, left_out_calls };
inline constexpr unsigned kCountShift = kTagBits + 1;
inline constexpr uint64_t kLongCount = uint64_t{1} << (32 - kCountShift);

constexpr uint32_t count_record(Counted what, uint64_t count) {
  return static_cast<uint32_t>(count) << kCountShift | uint32_t(what) << kTagBits | uint32_t(Tag::count);
}

/// The first four equal their Tag.
enum class Kind : uint8_t {
  leave = 1,
  enter,
  zone_begin,
  zone_end,
  mark,
  frame,
  counter,  // followed by a double
  monotonic_counter,
  reset,
  region,        // id: 1 at CPPBENCH_START, 0 at CPPBENCH_STOP
  thread,        // id: the thread that writes from here on
  thread_name,   // followed by 16 bytes
  cpu,           // id: its number
  time,          // followed by the ticks themselves
  pause,         // followed by the ticks that the probe has just spent on its own files
  anchor_width,  // id: the ticks that it took to show the next anchor
  anchor,        // id: its number; followed by the ticks before it was shown
};

struct LongRecord {
  uint16_t head;
  Kind kind;
  uint8_t size;  // with what follows
  uint32_t id;
};
static_assert(sizeof(LongRecord) == 8);

inline constexpr size_t kThreadNameSize = 16;

/// The bytes that follow a LongRecord.
constexpr size_t payload_size(Kind kind) {
  switch (kind) {
    case Kind::counter:
    case Kind::monotonic_counter:
    case Kind::time:
    case Kind::pause:
    case Kind::anchor:
      return sizeof(uint64_t);
    case Kind::thread_name:
      return kThreadNameSize;
    default:
      return 0;
  }
}

/// FNV-1a, of at most kLongestName bytes. Never 0.
constexpr uint64_t text_hash(const char* text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (size_t i = 0; i < kLongestName && text[i] != '\0'; ++i) {
    hash = (hash ^ static_cast<uint8_t>(text[i])) * 0x100000001b3;
  }
  return hash != 0 ? hash : 1;
}

/// Stands for a function in every run of one build.
constexpr uint64_t function_key(const char* module_path, uint64_t elf_address) {
  return text_hash(module_path) + elf_address;
}

}  // namespace cppbench::format::trace
