#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "report/timeline/kept_trace.h"

namespace cppbench::report {

/// A row of a trace viewer. A thread's calls and marks share one; zones need not nest with calls, so they
/// have their own.
struct Track {
  enum class Kind : std::uint8_t { calls, zones, states, samples, frames, counter };

  std::uint32_t id = 0;  // dense, from 1
  Kind kind = Kind::calls;
  std::int32_t pid = 0;
  std::int32_t tid = 0;      // 0 for frames and counters, which belong to the process
  std::uint32_t parent = 0;  // the track of the same thread's calls
  std::string name;
  std::string process_name;  // at the end, on the calls of a process's first thread
};

enum class SliceKind : std::uint8_t { function, zone, mark, frame, state, sample };
inline constexpr std::array<const char*, 6> kSliceKindNames = {"function", "zone",  "mark",
                                                               "frame",    "state", "sample"};

struct Slice {
  std::uint32_t track = 0;
  std::uint64_t time_ns = 0;
  std::uint32_t name = 0;
  SliceKind kind = SliceKind::function;
  std::int16_t cpu = -1;  // where it differs from the track's slice before
};

/// A format that is made of tracks and nested slices.
class TrackWriter {
 public:
  virtual ~TrackWriter() = default;

  virtual void start(const std::vector<std::string>& names) = 0;
  /// Before the track's first use.
  virtual void declare(const Track& track) = 0;
  virtual void begin(const Slice& slice) = 0;
  virtual void end(std::uint32_t track, std::uint64_t time_ns) = 0;
  virtual void instant(const Slice& slice) = 0;
  virtual void value(std::uint32_t track, std::uint64_t time_ns, double value) = 0;
  /// With all tracks again, now that threads have their last names.
  virtual void finish(const std::vector<Track>& tracks) = 0;
};

/// Perfetto pairs the wrong ends once slices nest 255 deep, so deeper ones are not drawn.
inline constexpr std::uint32_t kDeepestSlice = 250;

void draw_tracks(const KeptTrace& kept, TrackWriter& writer);

}  // namespace cppbench::report
