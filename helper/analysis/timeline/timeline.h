#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/profile.h"
#include "recording/trace/trace.h"

/// What a trace says. docs/schemas/timeline.schema.json explains the figures.
namespace cppbench::analysis::timeline {

/// What the symbols add to a trace. Several hooked entries, such as a function's copies in two libraries, may
/// share a label.
struct Labels {
  std::vector<std::string> functions;      // a sample's id is an index here
  std::vector<std::uint32_t> function_of;  // for each of Trace::functions
};

struct Spread {
  double min_ns = 0;
  double median_ns = 0;
  double p95_ns = 0;
  double p99_ns = 0;
  double max_ns = 0;
};

struct Zone {
  std::string name;
  std::uint64_t calls = 0;
  double inclusive_ns = 0;
  double hook_ns = 0;
  double exclusive_ns = 0;
  std::optional<Spread> spread;
  std::uint64_t errors = 0;
  std::uint64_t samples = 0;
};

struct Frames {
  std::string kind;
  std::uint64_t frames = 0;
  std::uint64_t intervals = 0;
  std::optional<Spread> spread;
};

struct Counter {
  std::string name;
  std::int32_t pid = 0;
  std::uint64_t updates = 0;
  std::optional<double> min;  // of the finite values
  std::optional<double> max;
  std::optional<double> last;
  bool never_decreasing = false;
  std::uint64_t decreases = 0;
  std::optional<std::uint64_t> first_decrease_ns;
  std::optional<std::uint32_t> rank;
};

inline constexpr std::array<const char*, 3> kStateNames = {"running", "runnable", "blocked"};

struct Thread {
  std::int32_t pid = 0;
  std::int32_t tid = 0;
  std::string name;
  std::uint64_t begin_ns = 0;
  std::uint64_t end_ns = 0;
  std::uint64_t events = 0;
  std::optional<std::array<std::uint64_t, 3>> state_ns;  // by recording::ThreadState
  std::optional<std::uint32_t> rank;
};

/// A stretch of one row of the picture: one thing, or several short ones merged.
struct Cell {
  std::uint64_t begin_ns = 0;
  std::uint64_t end_ns = 0;
  std::uint64_t count = 1;
  std::uint32_t name = 0;
  double lead = 0;  // of that name over the others, while cells merge
  double low = 0;   // these three are of a counter's values or of frames' lengths
  double high = 0;
  double last = 0;
};
using Row = std::vector<Cell>;

struct ThreadPicture {
  std::uint32_t thread = 0;
  std::vector<Row> states;  // each of these by depth
  std::vector<Row> calls;
  std::vector<Row> zones;
  std::vector<Row> marks;
};

/// What tells a function that the picture shows from its namesakes.
struct Definition {
  std::uint32_t label = 0;
  std::string file;  // analyse() leaves these two to its caller
  std::uint32_t line = 0;
};

struct Picture {
  std::uint64_t resolution_ns = 0;
  std::vector<std::string> names;
  std::vector<Definition> definitions;  // for the first of the names, which are those of calls
  std::vector<ThreadPicture> threads;
  std::size_t omitted_threads = 0;
  std::vector<Row> frames;  // of the first of Timeline::frames
  std::vector<Row> counters;
};

struct LeftOut {
  std::string name;
  std::uint64_t calls = 0;
};

struct Alignment {
  std::size_t anchors = 0;
  double largest_error_ns = 0;
  double offset_ns = 0;
  std::optional<double> drift_ppm;
};

struct Timeline {
  bool uses_counter = false;
  bool partial = false;
  bool has_states = false;
  std::uint64_t duration_ns = 0;
  std::uint64_t events = 0;
  std::uint64_t bytes = 0;
  std::uint64_t lost_events = 0;
  std::uint64_t unfinished_calls = 0;
  std::uint64_t samples = 0;
  std::optional<double> hook_cost_ns;

  std::vector<std::optional<CallDurations>> calls;  // for each of Labels::functions
  std::vector<Zone> zones;
  std::vector<Frames> frames;
  std::vector<Counter> counters;
  std::vector<Thread> threads;
  std::vector<recording::trace::Rank> ranks;
  Picture picture;

  /// How the trace was made, which analyse() leaves to its caller.
  std::string mode;
  std::vector<LeftOut> left_out;  // by falling calls
  std::vector<std::string> files;
  std::optional<Alignment> alignment;
};

/// One pass over the trace. With CPPBENCH_START, the figures of calls, zones and frames are of those that
/// overlap a measured region.
Timeline analyse(const recording::trace::Trace& trace, const Labels& labels);

}  // namespace cppbench::analysis::timeline
