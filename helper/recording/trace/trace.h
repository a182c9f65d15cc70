#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "recording/counts.h"
#include "recording/trace/rank.h"
#include "support/files.h"

/// The timeline pass's recording. runtime/format/trace.h describes its files.
namespace cppbench::recording::trace {

inline constexpr std::size_t kMostLanes = 50'000;

struct TraceFile {
  std::string name;  // for errors
  std::string_view bytes;
  bool mapped = false;  // so its pages can be given back once they are read
};

struct TraceFiles {
  std::optional<TraceFile> index;
  std::optional<TraceFile> calibration;
  std::vector<TraceFile> lanes;
  std::vector<TraceFile> observations;
  std::vector<MappedFile> mappings;
  std::optional<Rank> rank;
};

/// The records of one lane: `moved`, then `buffered`.
struct Lane {
  TraceFile file;
  std::int32_t pid = 0;
  std::string_view moved;
  std::string_view buffered;
  bool whole = true;  // it was neither stopped nor cut
};

/// Turns ticks into nanoseconds since the start of the trace. One scale serves all lanes of a part, so that
/// events keep their order across threads.
struct TickScale {
  static constexpr unsigned kFractionBits = 32;

  std::uint64_t origin_ticks = 0;
  std::uint64_t origin_ns = 0;
  std::uint64_t multiplier = std::uint64_t{1} << kFractionBits;

  double ns_per_tick() const { return static_cast<double>(multiplier) / (std::uint64_t{1} << kFractionBits); }

  std::uint64_t to_ns(std::uint64_t ticks) const {
    __extension__ using Wide = unsigned __int128;
    const std::uint64_t since = ticks > origin_ticks ? ticks - origin_ticks : 0;
    return origin_ns + static_cast<std::uint64_t>(Wide{since} * multiplier >> kFractionBits);
  }
};

/// In nanoseconds.
struct HookCosts {
  double call = 0;         // a traced call's entry and exit together
  double inside_call = 0;  // the part of that between its two readings of the clock
  double left_out_call = 0;
  double marker = 0;  // one end of a zone, a mark, a frame or a counter's update
};

/// What one run of the probe wrote: all of an ordinary trace, or one rank of a job's.
struct Part {
  std::optional<std::uint32_t> rank;
  TickScale scale;
  std::optional<HookCosts> costs;
  /// These turn a lane's ids into indices of the trace's functions and names.
  std::vector<std::uint32_t> function_numbers;
  std::vector<std::uint32_t> name_numbers;

  std::vector<Lane> lanes;
  std::vector<TraceFile> observations;
};

struct Trace {
  std::uint64_t run = 0;
  bool uses_counter = false;
  std::uint64_t start_ns = 0;  // on CLOCK_MONOTONIC

  /// Element 0 of each stands for what has no definition.
  std::vector<HookedFunction> functions;
  std::vector<std::string> names;

  std::vector<Part> parts;
  std::vector<Rank> ranks;  // of a job, which has a part for each

  bool unfinished = false;  // the program was killed, or a file is cut short
  bool stopped = false;     // a lane reached the size limit, or the disk was full
  std::uint64_t lost_events = 0;

  std::vector<MappedFile> mappings;

  bool has_lanes() const;
};

/// Whether a file of this name belongs to a trace.
bool is_trace_file(std::string_view name);

/// Of a trace, and of its ranks.
std::vector<fs::path> trace_files_in(const fs::path& folder);

/// Checks the files' headers, and fails with the name of a file that is damaged or newer.
Trace open_trace(TraceFiles files);

/// A folder without trace files gives an empty trace.
Trace open_trace(const fs::path& folder);

}  // namespace cppbench::recording::trace
