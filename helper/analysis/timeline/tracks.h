#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "analysis/timeline/quantiles.h"
#include "analysis/timeline/timeline.h"
#include "recording/events.h"
#include "recording/trace/event.h"
#include "recording/trace/event_source.h"

/// Each class here takes one kind of a trace's events in the order of their time, and adds them up: zones,
/// frames, counters and the states of threads.
namespace cppbench::analysis::timeline {

using recording::trace::Event;
using recording::trace::EventKind;

/// A frame lasts from one CPPBENCH_FRAME to the next of the same name in the same process. This remembers the
/// latest of each.
class FrameClock {
 public:
  /// Returns the time at which the frame that ends with this event began. The first boundary, and the first
  /// after a CPPBENCH_RESET, end no frame.
  std::optional<std::uint64_t> boundary(std::int32_t pid, const Event& event);
  void reset(std::int32_t pid) { latest_.erase(pid); }

 private:
  std::unordered_map<std::int32_t, std::unordered_map<std::uint32_t, std::uint64_t>> latest_;
};

/// Adds up the zones of each name. A zone inside one of the same name, its namesake, is recursion: its time
/// is part of the outer one's, and enters the inclusive time only once.
class ZoneTotals {
 public:
  explicit ZoneTotals(const std::vector<std::string>& names) : names_(names) {}

  void begin(const Event& event);
  /// Takes a zone_end, a zone_cut or a stray_zone_end; the last two count as errors. A zone that is not
  /// `measured` adds to no figure, and is only taken off its thread's stack.
  void end(const Event& event, bool measured);
  void sample(const Event& event);
  /// Forgets the figures so far, but keeps the errors, which are faults wherever they happened.
  void restart();

  std::vector<Zone> finish() const;

 private:
  static constexpr std::uint32_t kNone = ~0U;

  struct Totals {
    Zone zone;
    Quantiles durations;
  };

  /// A zone that has begun and not ended. Its times are those of the zones that have ended inside it, and are
  /// subtracted when it ends: its children's from the exclusive time, its namesakes' from the inclusive.
  struct Open {
    std::uint32_t name = 0;
    std::uint32_t namesake = kNone;  // the depth of the nearest zone of the same name around it
    double children_ns = 0;
    double namesakes_ns = 0;
    double namesakes_hook_ns = 0;
  };

  static std::uint64_t key(const Event& event) { return std::uint64_t{event.thread} << 32 | event.id; }
  Open close(const Event& event);

  const std::vector<std::string>& names_;
  std::unordered_map<std::uint32_t, Totals> totals_;
  std::vector<std::vector<Open>> open_;                         // by thread
  std::unordered_map<std::uint64_t, std::uint32_t> innermost_;  // the depth of each open name on each thread
};

class FrameTotals {
 public:
  explicit FrameTotals(const std::vector<std::string>& names) : names_(names) {}

  /// Returns the kind's index in finish().
  std::size_t add(const Event& event, std::optional<std::uint64_t> began_ns, bool measured);
  void restart();

  std::vector<Frames> finish() const;

 private:
  static constexpr std::size_t kExactIntervals = 10'000;

  struct Totals {
    std::uint32_t name = 0;
    std::uint64_t frames = 0;
    Quantiles intervals{kExactIntervals};
  };

  const std::vector<std::string>& names_;
  std::unordered_map<std::uint32_t, std::size_t> indices_;
  std::vector<Totals> totals_;
};

class CounterTotals {
 public:
  explicit CounterTotals(const std::vector<std::string>& names) : names_(names) {}

  /// Returns the counter's index in finish().
  std::size_t add(const recording::trace::Thread& thread, const Event& event);
  void reset(std::int32_t pid) { since_reset_.erase(pid); }

  std::vector<Counter> finish() && { return std::move(counters_); }

 private:
  const std::vector<std::string>& names_;
  std::map<std::pair<std::int32_t, std::uint32_t>, std::size_t> indices_;
  std::unordered_map<std::int32_t, std::unordered_map<std::uint32_t, double>> since_reset_;  // latest values
  std::vector<Counter> counters_;
};

/// A stretch of time for which a thread was in one state.
struct StateSpan {
  recording::ThreadState state = recording::ThreadState::running;
  std::uint64_t begin_ns = 0;
  std::uint64_t end_ns = 0;
  std::int16_t cpu = -1;
};

/// Turns the changes of one thread's state into spans.
class StateClock {
 public:
  struct Change {
    std::optional<StateSpan> ended;
    bool began = false;
  };

  /// Takes a `state` or `thread_ended` event.
  Change change(const Event& event);
  std::optional<StateSpan> stop(std::uint64_t time_ns);

 private:
  std::optional<StateSpan> current_;
};

}  // namespace cppbench::analysis::timeline
