#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace cppbench::recording::trace {

/// About two years. A later time is damage.
inline constexpr std::uint64_t kLongestTraceNs = std::uint64_t{1} << 56;

/// On each thread, calls nest and zones nest: every beginning gets one of its two endings.
enum class EventKind : std::uint8_t {
  enter,           // id: index into Trace::functions
  leave,           // value: the call's nanoseconds, less the hooks'
  call_cut,        // the thread's trace ended first
  zone_begin,      // id, from here to monotonic_counter: index into Trace::names
  zone_end,        // value: the nanoseconds that hooks took inside it
  zone_cut,        // its end never came
  stray_zone_end,  // of a zone that was not open
  mark,
  frame,
  counter,  // value
  monotonic_counter,
  reset,
  region,       // id: 1 at CPPBENCH_START, 0 at CPPBENCH_STOP
  anchor,       // id: its number; it was shown at `begin_ns`, which took `value` nanoseconds
  state,        // id: a ThreadState
  thread_seen,  // it exists, and nothing more is known
  thread_ended,
  sample,  // id: as it was given to the ObservationWriter
};

struct Event {
  std::uint64_t time_ns;   // since the start of the trace
  std::uint64_t begin_ns;  // of the call or zone that ends here
  double value;
  std::uint32_t id;
  std::uint32_t thread;  // index into the reader's threads
  std::uint32_t depth;   // of a call among calls, or a zone among zones
  std::int16_t cpu;      // -1 if not known
  EventKind kind;
};

/// Events travel in batches that fit the cache, so that no stage pays for a call on each.
class EventBatch {
 public:
  bool full() const { return size_ == events_.size(); }
  Event& add(const Event& event) { return events_[size_++] = event; }
  /// To add many: fill the first of the room, and keep those.
  std::span<Event> room() { return std::span(events_).subspan(size_); }
  void keep(std::size_t count) { size_ += count; }
  void clear() { size_ = 0; }
  std::span<const Event> events() const { return {events_.data(), size_}; }

 private:
  std::array<Event, 512> events_{};
  std::size_t size_ = 0;
};

}  // namespace cppbench::recording::trace
