#pragma once

#include "recording/events.h"
#include "support/files.h"

namespace cppbench::recording {

/// Replays what the agent saw during a samples, syscalls or timeline pass, or while it observed. Memory does
/// not grow with the recording. A system call or a wait comes at the moment when it ended.
void read_agent_recording(const fs::path& folder, EventSink& sink);

}  // namespace cppbench::recording
