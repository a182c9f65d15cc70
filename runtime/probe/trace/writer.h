#pragma once

#include <stddef.h>
#include <stdint.h>

#include "format/trace.h"
#include "probe/trace/ticks.h"

/// What the hooks call in the timeline pass. All of it may be called from a signal handler, also one that
/// interrupted it, and leaves errno alone.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::trace {

using format::trace::Kind;

struct Event {
  Kind kind;
  uint32_t id;
  uint64_t payload;
  uint64_t ticks;
};

/// Writes one lane, for one thread at a time. All zeros is a writer that has not opened its file yet.
struct Writer {
  uint8_t* cursor;
  uint8_t* room_end;  // any one event fits below it
  uint64_t last_ticks;
  uint64_t quiet_ticks;  // a longer gap takes the slow path, which looks for a change of CPU
  uint32_t skipped;
  uint32_t deferred_count;
  uint32_t last_function;
  uintptr_t busy;  // the stack address of the call that is writing

  format::trace::LaneHeader* header;
  uint32_t lane;
  int32_t cpu;
  uint64_t paused_ticks;
  uint64_t refreshed_ticks;
  uint64_t refresh_gap;
  uint64_t anchored_ticks;
  uint64_t name_hash;
  Event* deferred;  // from signal handlers that found the writer busy
  uint32_t dropped_depth;
  bool introduced;  // the lane says which thread this is
  bool stopped;
  enum class Calibrating : uint8_t { no, traced, left_out } calibrating;
};

inline constexpr uint32_t kLeftOut = ~uint32_t{0};

/// The id to pass to enter(), or kLeftOut for a function whose calls go to skip(). Slow: keep the answer. It
/// holds for all threads, and in forked children.
uint32_t define_function(Writer& writer, const char* module_path, const void* build_id, size_t build_id_size,
                         uint64_t elf_address);

/// Before a thread's first event, on that thread.
inline void thread_started(Writer& writer) {
  writer.introduced = false;
  writer.quiet_ticks = 0;
  writer.skipped = 0;
  writer.busy = 0;
}

/// In a forked child, which must not write to its parent's lane.
inline void forked(Writer& writer) { writer = Writer{}; }

/// Notes the thread's name and the clocks now, rather than when next due.
void refresh_now(Writer& writer);

/// Writes any event, with the time at which it is called.
void record(Writer& writer, Kind kind, uint32_t id, uint64_t payload = 0);

/// One store, so that a crash leaves no half record. A short record's upper half is the zeros that follow it.
__attribute__((always_inline)) inline void put_word(Writer& writer, uint32_t word, size_t size) {
  uint8_t* cursor = writer.cursor;
  writer.cursor = cursor + size;
  __builtin_memcpy(cursor, &word, sizeof word);
}

/// Without a branch, since no predictor knows whether a function is entered again.
__attribute__((always_inline)) inline void put_short(Writer& writer, Kind kind, uint32_t id,
                                                     uint64_t elapsed) {
  using format::trace::Tag;
  const uint32_t again = kind == Kind::enter && id == writer.last_function ? ~0U : 0;
  if (kind == Kind::enter) writer.last_function = id;
  const uint32_t tag_and_id = ((id << 16 | uint32_t(kind)) & ~again) | (uint32_t(Tag::enter_again) & again);
  put_word(writer, static_cast<uint32_t>(elapsed) << format::trace::kTagBits | tag_and_id,
           kind == Kind::leave ? 2 : 4 - (again & 2));
}

/// The quick way for a kind that has a tag of its own.
__attribute__((always_inline)) inline void record_short(Writer& writer, Kind kind, uint32_t id) {
  if (__builtin_expect(writer.busy != 0, false)) return record(writer, kind, id);
  writer.busy = reinterpret_cast<uintptr_t>(__builtin_dwarf_cfa());
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  const uint64_t now = read_counter();
  __atomic_signal_fence(__ATOMIC_SEQ_CST);

  const uint64_t elapsed = now - writer.last_ticks;
  if (__builtin_expect(
          elapsed >= writer.quiet_ticks || writer.cursor >= writer.room_end || id >= format::trace::kShortIds,
          false)) {
    writer.busy = 0;
    return record(writer, kind, id);
  }
  if (__builtin_expect(writer.skipped != 0, false)) {
    put_word(writer, count_record(format::trace::Counted::left_out_calls, writer.skipped), 4);
    writer.skipped = 0;
  }
  put_short(writer, kind, id, elapsed);
  writer.last_ticks = now;
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  writer.busy = 0;
}

__attribute__((always_inline)) inline void enter(Writer& writer, uint32_t function) {
  record_short(writer, Kind::enter, function);
}

/// Ends the innermost call. One that has no enter(), as in a forked child, does no harm.
__attribute__((always_inline)) inline void leave(Writer& writer) { record_short(writer, Kind::leave, 0); }

/// Counts one call of a left-out function, so that its hooks' cost can be taken off its callers.
inline void skip(Writer& writer) { ++writer.skipped; }

}  // namespace cppbench::probe::trace
#pragma GCC visibility pop
