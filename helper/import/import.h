#pragma once

#include <iosfwd>
#include <string>

#include "recording/events.h"
#include "support/files.h"

namespace cppbench::import {

struct ImportOptions {
  std::string process;  // a process id or, for xperf, a name; empty: all, or xperf's busiest
};

/// Replays another profiler's recording. Its kind is told from its first bytes.
void read_recording(const fs::path& file, recording::EventSink& sink, const ImportOptions& options = {});

/// The same for a stream that can seek. Errors do not name it.
void read_recording(std::istream& input, recording::EventSink& sink, const ImportOptions& options = {});

}  // namespace cppbench::import
