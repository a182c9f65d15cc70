#pragma once

#include "recording/events.h"
#include "support/files.h"

namespace cppbench::import {

/// Replays another profiler's recording. Its kind is told from its first bytes.
void read_recording(const fs::path& file, recording::EventSink& sink);

}  // namespace cppbench::import
