#pragma once

#include "recording/events.h"
#include "support/files.h"

namespace cppbench::recording {

/// Replays what the agent saw during a samples, syscalls or timeline pass.
void read_agent_recording(const fs::path& folder, EventSink& sink);

}  // namespace cppbench::recording
