// The writer's slow path: long gaps, full buffers, rare events and signal handlers.

#include "probe/trace/writer.h"

#include <signal.h>

#include "probe/common/memory.h"
#include "probe/common/system_call.h"
#include "probe/trace/index.h"
#include "probe/trace/lane.h"
#include "probe/trace/pause.h"

namespace cppbench::probe::trace {
namespace {

using format::trace::Clock;

constexpr uint64_t kQuietMicroseconds = 2;
constexpr uint64_t kRefreshMicroseconds = 1000;
constexpr uint32_t kMostDeferred = 1U << 16;

/// Whether the call that made the writer busy will never resume, because a signal handler jumped out of it.
/// A handler that is still running lies at least a signal frame further down, or on its own stack.
bool was_abandoned(const Writer& writer, uintptr_t stack) {
  constexpr uintptr_t kLessThanSignalFrame = 256;
  if (stack + kLessThanSignalFrame < writer.busy) return false;
  stack_t alternate;
  if (failed(system_call(SYS_sigaltstack, nullptr, &alternate))) return false;
  const bool busy_there = writer.busy - reinterpret_cast<uintptr_t>(alternate.ss_sp) < alternate.ss_size;
  return (alternate.ss_flags & SS_ONSTACK) == 0 || busy_there;
}

/// The second half of the queue is kept for leaves, so that calls are lost whole or not at all.
bool queue_accepts(Writer& writer, Kind kind) {
  const uint32_t capacity = writer.deferred != nullptr ? kMostDeferred : 0;
  if (kind == Kind::leave) {
    if (writer.dropped_depth == 0) return writer.deferred_count < capacity;
    --writer.dropped_depth;
    return false;
  }
  if (writer.dropped_depth == 0 && writer.deferred_count < capacity / 2) return true;
  if (kind == Kind::enter) ++writer.dropped_depth;
  return false;
}

/// Keeps the event of a signal handler that interrupted the writer, until the writer next runs.
void defer(Writer& writer, Event event) {
  if (writer.deferred == nullptr) {
    writer.deferred = static_cast<Event*>(map_memory(kMostDeferred * sizeof(Event)));
  }
  if (!queue_accepts(writer, event.kind)) {
    __atomic_add_fetch(&run_index().lost_events, 1, __ATOMIC_RELAXED);
    return;
  }
  // Not through the C library, whose clock may be what the program replaced with a traced function.
  const Clock clock = run_index().clock;
  event.ticks = clock == Clock::counter ? read_counter() : read_both_clocks(clock).ns;
  writer.quiet_ticks = 0;  // only the slow path looks at the queue
  const uint32_t slot = __atomic_fetch_add(&writer.deferred_count, 1, __ATOMIC_RELAXED);
  writer.deferred[slot % kMostDeferred] = event;
}

void write_deferred(Writer& writer) {
  uint32_t done = 0;
  for (uint32_t count = __atomic_load_n(&writer.deferred_count, __ATOMIC_RELAXED); count != 0;) {
    for (; done < count; ++done) {
      const Event event = writer.deferred[done % kMostDeferred];
      if (event.ticks == 0) continue;  // its handler was itself abandoned
      if (make_room(writer)) {
        write_event(writer, event);
      } else {
        count_lost(writer, 1);
      }
    }
    if (__atomic_compare_exchange_n(&writer.deferred_count, &count, 0, false, __ATOMIC_SEQ_CST,
                                    __ATOMIC_SEQ_CST)) {
      return;
    }
  }
}

/// 0 keeps the quick path shut, since it reads only the counter.
uint64_t quiet_ticks(Clock clock) {
  if (clock != Clock::counter) return 0;
  const uint64_t ticks = kQuietMicroseconds * ticks_per_microsecond(clock);
  return ticks < format::trace::kShortTicks ? ticks : format::trace::kShortTicks;
}

void refresh(Writer& writer) {
  const Pause pause(writer);
  refresh_lane(writer);
  writer.refreshed_ticks = writer.last_ticks;
  // Often at first, when a thread is likely to name itself.
  const uint64_t microsecond = ticks_per_microsecond(run_index().clock);
  if (writer.refresh_gap < kRefreshMicroseconds * microsecond)
    writer.refresh_gap = 4 * writer.refresh_gap + microsecond;
}

void write_now(Writer& writer, Event event) {
  const Clock clock = run_index().clock;
  write_deferred(writer);
  if (!make_room(writer)) return count_lost(writer, 1);
  event.ticks = read_ticks(clock);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (writer.deferred_count != 0) {
    // A handler has just run, perhaps before the clock was read.
    write_deferred(writer);
    if (!make_room(writer)) return count_lost(writer, 1);
  }
  write_event(writer, event);
  writer.quiet_ticks = quiet_ticks(clock);
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  if (writer.deferred_count != 0) writer.quiet_ticks = 0;
  if (writer.last_ticks - writer.refreshed_ticks > writer.refresh_gap) refresh(writer);
}

/// Makes the writer busy for as long as it lives, unless it was so already.
class Turn {
 public:
  __attribute__((always_inline)) explicit Turn(Writer& writer) : writer_(writer) {
    const auto stack = reinterpret_cast<uintptr_t>(this);
    taken_ = writer.busy == 0 || was_abandoned(writer, stack);
    if (taken_) writer.busy = stack;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
  }
  Turn(const Turn&) = delete;
  ~Turn() {
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (taken_) writer_.busy = 0;
  }

  bool taken() const { return taken_; }

 private:
  Writer& writer_;
  bool taken_;
};

}  // namespace

void record(Writer& writer, Kind kind, uint32_t id, uint64_t payload) {
  const Turn turn(writer);
  const Event event = {kind, id, payload, 0};
  if (turn.taken()) {
    write_now(writer, event);
  } else {
    defer(writer, event);
  }
}

uint32_t define_function(Writer& writer, const char* module_path, const void* build_id, size_t build_id_size,
                         uint64_t elf_address) {
  if (writer.calibrating == Writer::Calibrating::traced) return format::trace::kUnnamed;
  if (writer.calibrating == Writer::Calibrating::left_out) return kLeftOut;
  const Pause pause(writer);
  if (is_left_out(module_path, elf_address)) return kLeftOut;
  return add_function(module_path, {build_id, build_id_size}, elf_address);
}

void refresh_now(Writer& writer) {
  const Turn turn(writer);
  if (!turn.taken() || !writer.introduced) return;
  write_deferred(writer);
  if (make_room(writer)) refresh(writer);
}

}  // namespace cppbench::probe::trace
