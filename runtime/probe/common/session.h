#pragma once

#include <stdint.h>

#include "format/control.h"

/// What the agent asks of this process. Everything here takes no lock, calls no library and leaves errno
/// alone. It works before start-up, in a signal handler, and after the program has cleared its environment,
/// changed its directory or closed its descriptors.
#pragma GCC visibility push(hidden)
namespace cppbench::probe {

using format::Pass;

/// Shared with the agent and with every process of the run. Without an agent it is private and zero.
format::Control& control();

inline Pass pass() { return control().pass; }

/// An absolute path, empty before each recording. It is "" without an agent.
const char* recording_folder();

/// The value of one of RecordRequest::probe_settings, or null. It may be of any length and stays valid.
const char* setting(const char* name);

/// Whether the run is between CPPBENCH_START and CPPBENCH_STOP. That holds for all its threads and processes.
inline bool inside_region() { return __atomic_load_n(&control().run.open_regions, __ATOMIC_RELAXED) > 0; }

/// Attaches through the environment that start-up hands over, which is quicker than asking /proc.
void attach(char** environment);

}  // namespace cppbench::probe
#pragma GCC visibility pop
