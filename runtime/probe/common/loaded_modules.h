#pragma once

#include <stdint.h>

/// For the timer sampler's handler, which runs with every signal blocked and must not take the loader's lock.
#pragma GCC visibility push(hidden)
namespace cppbench::probe {

bool is_readable_in_handler(uintptr_t address);

/// Sends /proc/self/maps to the agent if libraries came or went since the last time. The process reads it
/// itself because it may be gone before the agent looks, and because an emulator shows it to nobody else.
void send_maps_if_changed();

/// After fork.
void forget_sent_maps();

}  // namespace cppbench::probe
#pragma GCC visibility pop
