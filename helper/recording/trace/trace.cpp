#include "recording/trace/trace.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <span>
#include <utility>

#include "format/trace.h"
#include "recording/trace/bytes.h"
#include "recording/trace/hook_costs.h"
#include "recording/trace/observations.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::recording::trace {
namespace {

using format::trace::ClockReading;
using format::trace::Definition;
using format::trace::IndexHeader;
using format::trace::LaneHeader;

/// Gives equal definitions, as several processes make them, one index.
class DefinitionTable {
 public:
  explicit DefinitionTable(Trace& trace) : trace_(trace) {}

  void add(const Definition& definition, std::string_view build_id, std::string_view text, Part& part) {
    const bool is_function = definition.kind == Definition::Kind::function;
    const auto count =
        static_cast<std::uint32_t>(is_function ? trace_.functions.size() : trace_.names.size());
    const auto [entry, is_new] =
        known_.try_emplace({is_function, definition.elf_address, build_id, text}, count);
    if (is_new && is_function) {
      trace_.functions.push_back({std::string(text), to_hex(build_id), definition.elf_address});
    } else if (is_new) {
      trace_.names.emplace_back(text);
    }
    std::vector<std::uint32_t>& numbers = is_function ? part.function_numbers : part.name_numbers;
    if (definition.id >= numbers.size()) numbers.resize(definition.id + 1);
    numbers[definition.id] = entry->second;
  }

 private:
  Trace& trace_;
  std::map<std::tuple<bool, std::uint64_t, std::string_view, std::string_view>, std::uint32_t> known_;
};

void read_definitions(const TraceFile& file, DefinitionTable& table, Trace& trace) {
  // Ids are handed out in order, but a thread may die between taking one and writing it down.
  const std::size_t highest_id = file.bytes.size() / sizeof(Definition) + kMostLanes;
  std::string_view rest = file.bytes.substr(sizeof(IndexHeader));
  while (rest.size() >= sizeof(Definition)) {
    const auto definition = load<Definition>(rest.data());
    const bool is_name = definition.kind == Definition::Kind::name;
    if (!is_name && definition.kind != Definition::Kind::function) {
      fail_damaged(file, rest.data(), "a definition of no known kind");
    }
    if (is_name && definition.text_size > format::trace::kLongestName) {
      fail_damaged(file, rest.data(), "a name of impossible length");
    }
    if (definition.id == format::trace::kUnnamed || definition.id > highest_id) {
      fail_damaged(file, rest.data(), "an impossible id");
    }
    const std::size_t text_at = sizeof definition + definition.build_id_size;
    if (rest.size() < text_at + definition.text_size) break;
    table.add(definition, rest.substr(sizeof definition, definition.build_id_size),
              rest.substr(text_at, definition.text_size), trace.parts.back());
    rest.remove_prefix(text_at + definition.text_size);
  }
  if (!rest.empty()) trace.unfinished = true;
}

void read_index(const TraceFile& file, DefinitionTable& table, Trace& trace) {
  if (!has_header(file, format::trace::kIndexMagic, sizeof(IndexHeader))) {
    trace.unfinished = true;
    return;
  }
  const auto header = load<IndexHeader>(file.bytes.data());
  trace.run = header.run;
  trace.uses_counter |= header.clock == format::trace::Clock::counter;
  trace.unfinished |= header.finished == 0;
  trace.lost_events += header.lost_events;
  read_definitions(file, table, trace);
}

/// The earliest and the latest moment at which any lane read both clocks.
struct ClockSpan {
  std::optional<ClockReading> first;
  ClockReading last{};

  void add(const TraceFile& file, const LaneHeader& header) {
    const ClockReading& latest = header.latest[header.newest % 2];
    if (latest.ns < header.first.ns) fail_damaged(file, file.bytes.data(), "time runs backwards");
    if (!first || header.first.ns < first->ns) first = header.first;
    if (latest.ns >= last.ns) last = latest;
  }

  std::uint64_t multiplier() const {
    constexpr double kShortestTickNs = 0.01;
    constexpr double kLongestTickNs = 1000;
    if (!first || last.ticks <= first->ticks) return TickScale{}.multiplier;
    const double tick =
        static_cast<double>(last.ns - first->ns) / static_cast<double>(last.ticks - first->ticks);
    return std::llround(
        std::ldexp(std::clamp(tick, kShortestTickNs, kLongestTickNs), TickScale::kFractionBits));
  }
};

std::optional<Lane> read_lane(const TraceFile& file, Trace& trace, ClockSpan& clocks) {
  constexpr std::uint64_t kMostMovedBytes = std::uint64_t{1} << 44;
  if (!has_header(file, format::trace::kLaneMagic, sizeof(LaneHeader))) {
    const bool is_cut = !file.bytes.empty() && file.bytes.size() < sizeof(LaneHeader);
    trace.unfinished |= is_cut;
    return std::nullopt;
  }
  const auto header = load<LaneHeader>(file.bytes.data());
  if (header.buffer_end < sizeof header || header.buffer_end > format::trace::kLargeBufferEnd ||
      header.moved_bytes > kMostMovedBytes) {
    fail_damaged(file, file.bytes.data(), "its header gives an impossible length");
  }
  clocks.add(file, header);
  trace.stopped |= header.stopped != 0;
  trace.lost_events += header.lost_events;

  Lane lane{file, header.pid, {}, file.bytes.substr(sizeof header, header.buffer_end - sizeof header)};
  lane.moved =
      file.bytes.substr(std::min<std::size_t>(header.buffer_end, file.bytes.size()), header.moved_bytes);
  const bool is_cut = file.bytes.size() < header.buffer_end + header.moved_bytes;
  trace.unfinished |= is_cut;
  lane.whole = !is_cut && header.stopped == 0;
  // The buffer carries on from the last moved record, and means nothing without it.
  if (lane.moved.size() < header.moved_bytes) lane.buffered = lane.buffered.substr(0, 0);
  return lane;
}

/// A part whose lanes are read, and whose scale must wait for the start of the whole trace.
struct UnscaledPart {
  ClockSpan clocks;
  std::optional<Lane> calibration;
};

UnscaledPart add_part(TraceFiles& files, DefinitionTable& table, Trace& trace) {
  Part& part = trace.parts.emplace_back();
  std::ranges::move(files.mappings, std::back_inserter(trace.mappings));
  if (files.index) read_index(*files.index, table, trace);

  UnscaledPart unscaled;
  for (const TraceFile& file : files.lanes) {
    if (std::optional<Lane> lane = read_lane(file, trace, unscaled.clocks))
      part.lanes.push_back(std::move(*lane));
  }
  if (!files.index && !part.lanes.empty()) {
    fail("{} has no {} beside it; profile again to record a new trace", part.lanes.front().file.name,
         format::trace::kIndexFile);
  }
  for (const TraceFile& file : files.observations) {
    if (has_observations(file)) part.observations.push_back(file);
  }
  if (files.calibration) unscaled.calibration = read_lane(*files.calibration, trace, unscaled.clocks);
  if (!files.rank) return unscaled;

  part.rank = static_cast<std::uint32_t>(trace.ranks.size());
  trace.ranks.push_back(*files.rank);
  if (ClockSpan& clocks = unscaled.clocks; clocks.first) {
    for (ClockReading* reading : {&*clocks.first, &clocks.last})
      reading->ns = files.rank->clock.to_common(reading->ns);
  }
  return unscaled;
}

std::uint64_t start_of_parts(std::span<const UnscaledPart> unscaled, const Trace& trace) {
  std::vector<std::uint64_t> beginnings;
  for (const UnscaledPart& part : unscaled)
    if (part.clocks.first) beginnings.push_back(part.clocks.first->ns);
  for (const Part& part : trace.parts) {
    for (const TraceFile& file : part.observations)
      if (const auto first = first_observation_ns(file)) beginnings.push_back(*first);
  }
  return beginnings.empty() ? 0 : std::ranges::min(beginnings);
}

void set_scale(const UnscaledPart& unscaled, const Trace& trace, Part& part) {
  const ClockSpan& clocks = unscaled.clocks;
  if (!clocks.first) return;
  part.scale.origin_ticks = clocks.first->ticks;
  part.scale.origin_ns = std::min(clocks.first->ns - trace.start_ns, kLongestTraceNs);
  // Even where a rank's ticks are nanoseconds, they are those of another clock.
  if (trace.uses_counter || part.rank) part.scale.multiplier = clocks.multiplier();
  if (unscaled.calibration) part.costs = measure_hook_costs(trace, part, *unscaled.calibration);
}

Trace open_parts(std::span<TraceFiles> parts) {
  Trace trace;
  trace.functions.emplace_back();
  trace.names.emplace_back("(unnamed)");
  DefinitionTable table(trace);
  std::vector<UnscaledPart> unscaled;
  for (TraceFiles& files : parts) unscaled.push_back(add_part(files, table, trace));
  trace.start_ns = start_of_parts(unscaled, trace);
  for (std::size_t index = 0; index < parts.size(); ++index)
    set_scale(unscaled[index], trace, trace.parts[index]);
  return trace;
}

bool is_lane_name(std::string_view name) {
  const std::string_view prefix = format::trace::kLanePrefix;
  return name.starts_with(prefix) && parse_number<std::uint32_t>(name.substr(prefix.size()));
}

bool is_observations_name(std::string_view name) { return name == kThreadsFile || name == kOutsideFile; }

TraceFiles map_part(const fs::path& folder) {
  TraceFiles files;
  for (const fs::path& path : trace_files_in(folder)) {
    const std::string name = path.filename().string();
    if (name == kRankFile) {
      files.rank = read_rank(folder);
      continue;
    }
    const TraceFile file{path.string(), files.mappings.emplace_back(path).bytes(), true};
    if (name == format::trace::kIndexFile) {
      files.index = file;
    } else if (name == format::trace::kCalibrationFile) {
      files.calibration = file;
    } else {
      (is_lane_name(name) ? files.lanes : files.observations).push_back(file);
    }
  }
  return files;
}

}  // namespace

bool Trace::has_lanes() const {
  return std::ranges::any_of(parts, [](const Part& part) { return !part.lanes.empty(); });
}

bool is_trace_file(std::string_view name) {
  return name == format::trace::kIndexFile || name == format::trace::kCalibrationFile || name == kRankFile ||
         is_lane_name(name) || is_observations_name(name);
}

std::vector<fs::path> trace_files_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    if (is_trace_file(entry.path().filename().string())) paths.push_back(entry.path());
  }
  std::sort(paths.begin(), paths.end());
  return paths;
}

Trace open_trace(TraceFiles files) { return open_parts({&files, 1}); }

Trace open_trace(const fs::path& folder) {
  if (const std::size_t count = trace_files_in(folder).size(); count > kMostLanes) {
    fail("the trace in {} has {} files, one for each process and concurrent thread; the limit is {}",
         folder.string(), count, kMostLanes);
  }
  std::vector<TraceFiles> parts;
  for (const fs::path& of_rank : rank_folders(folder)) {
    if (!parts.emplace_back(map_part(of_rank)).rank)
      fail("{} has no {}; profile again to record a new trace", of_rank.string(), kRankFile);
  }
  return parts.empty() ? open_trace(map_part(folder)) : open_parts(parts);
}

}  // namespace cppbench::recording::trace
