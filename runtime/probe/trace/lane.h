#pragma once

#include <stdint.h>

#include "probe/trace/writer.h"

/// A lane's file and the encoding of its records. The caller has made the writer busy.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::trace {

/// Opens the file or empties the buffer if one more event would not fit. False if the lane has stopped.
bool make_room(Writer& writer);

/// Needs room. An event from before the last one gets the time of that one.
void write_event(Writer& writer, const Event& event);

/// Notes the thread's name if it has changed, and reads both clocks. Needs room.
void refresh_lane(Writer& writer);

void count_lost(Writer& writer, uint64_t events);

void close_lane(Writer& writer);

}  // namespace cppbench::probe::trace
#pragma GCC visibility pop
