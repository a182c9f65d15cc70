#pragma once

#include <iosfwd>
#include <vector>

#include "recording/events.h"

/// The files in which a just-in-time compiler names its code.
namespace cppbench::import {

struct CodeChange {
  std::uint64_t time_ns = 0;
  recording::GeneratedCode code;
  bool unloads = false;
};

struct CodeLog {
  std::vector<CodeChange> changes;  // in time order
  bool monotonic_clock = false;
};

/// Lines of "START SIZE name", which have no times.
CodeLog read_perf_map(std::istream& input);

/// A writer that is still running, or was killed, leaves a part of a record at the end. That part is passed
/// over.
CodeLog read_jitdump(std::istream& input);

/// The blocks of a log whose times cannot be used. Where blocks of different names overlap, nobody knows
/// whose a sample was, so that range gets a name that says so.
std::vector<recording::GeneratedCode> without_times(const CodeLog& log);

}  // namespace cppbench::import
