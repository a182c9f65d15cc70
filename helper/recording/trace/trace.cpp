#include "recording/trace/trace.h"

#include <algorithm>
#include <cmath>
#include <map>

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

  void add(const Definition& definition, std::string_view build_id, std::string_view text) {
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
    std::vector<std::uint32_t>& numbers = is_function ? trace_.function_numbers : trace_.name_numbers;
    if (definition.id >= numbers.size()) numbers.resize(definition.id + 1);
    numbers[definition.id] = entry->second;
  }

 private:
  Trace& trace_;
  std::map<std::tuple<bool, std::uint64_t, std::string_view, std::string_view>, std::uint32_t> known_;
};

void read_definitions(const TraceFile& file, Trace& trace) {
  // Ids are handed out in order, but a thread may die between taking one and writing it down.
  const std::size_t highest_id = file.bytes.size() / sizeof(Definition) + kMostLanes;
  DefinitionTable table(trace);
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
              rest.substr(text_at, definition.text_size));
    rest.remove_prefix(text_at + definition.text_size);
  }
  if (!rest.empty()) trace.unfinished = true;
}

void read_index(const TraceFile& file, Trace& trace) {
  trace.unfinished = true;
  if (!has_header(file, format::trace::kIndexMagic, sizeof(IndexHeader))) return;
  const auto header = load<IndexHeader>(file.bytes.data());
  trace.run = header.run;
  trace.uses_counter = header.clock == format::trace::Clock::counter;
  trace.unfinished = header.finished == 0;
  trace.lost_events = header.lost_events;
  read_definitions(file, trace);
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

void set_scale(const ClockSpan& clocks, Trace& trace) {
  std::optional<std::uint64_t> start;
  if (clocks.first) start = clocks.first->ns;
  for (const TraceFile& file : trace.observations) {
    if (const auto first = first_observation_ns(file)) start = std::min(*first, start.value_or(*first));
  }
  trace.start_ns = start.value_or(0);
  if (!clocks.first) return;
  trace.scale.origin_ticks = clocks.first->ticks;
  trace.scale.origin_ns = std::min(clocks.first->ns - trace.start_ns, kLongestTraceNs);
  if (trace.uses_counter) trace.scale.multiplier = clocks.multiplier();
}

bool is_lane_name(std::string_view name) {
  const std::string_view prefix = format::trace::kLanePrefix;
  return name.starts_with(prefix) && parse_number<std::uint32_t>(name.substr(prefix.size()));
}

bool is_observations_name(std::string_view name) { return name == kThreadsFile || name == kOutsideFile; }

}  // namespace

bool is_trace_file(std::string_view name) {
  return name == format::trace::kIndexFile || name == format::trace::kCalibrationFile || is_lane_name(name) ||
         is_observations_name(name);
}

Trace open_trace(TraceFiles files) {
  Trace trace;
  trace.mappings = std::move(files.mappings);
  trace.functions.emplace_back();
  trace.names.emplace_back("(unnamed)");
  if (files.index) read_index(*files.index, trace);

  ClockSpan clocks;
  for (const TraceFile& file : files.lanes) {
    if (std::optional<Lane> lane = read_lane(file, trace, clocks)) trace.lanes.push_back(std::move(*lane));
  }
  if (!files.index && !trace.lanes.empty()) {
    fail("{} has no {} beside it; profile again to record a new trace", trace.lanes.front().file.name,
         format::trace::kIndexFile);
  }
  for (const TraceFile& file : files.observations) {
    if (has_observations(file)) trace.observations.push_back(file);
  }
  const std::optional<Lane> calibration =
      files.calibration ? read_lane(*files.calibration, trace, clocks) : std::nullopt;
  set_scale(clocks, trace);
  if (calibration) trace.costs = measure_hook_costs(trace, *calibration);
  return trace;
}

Trace open_trace(const fs::path& folder) {
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (is_trace_file(entry.path().filename().string())) paths.push_back(entry.path());
  }
  if (paths.size() > kMostLanes) {
    fail("the trace in {} has {} files, one for each process and concurrent thread; the limit is {}",
         folder.string(), paths.size(), kMostLanes);
  }
  std::sort(paths.begin(), paths.end());

  TraceFiles files;
  for (const fs::path& path : paths) {
    const TraceFile file{path.string(), files.mappings.emplace_back(path).bytes(), true};
    const std::string name = path.filename().string();
    if (name == format::trace::kIndexFile) {
      files.index = file;
    } else if (name == format::trace::kCalibrationFile) {
      files.calibration = file;
    } else {
      (is_lane_name(name) ? files.lanes : files.observations).push_back(file);
    }
  }
  return open_trace(std::move(files));
}

}  // namespace cppbench::recording::trace
