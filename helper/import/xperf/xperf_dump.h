#pragma once

#include <iosfwd>
#include <string>

#include "recording/events.h"

namespace cppbench::import {

/// The text of `xperf -a dumper`, for one process: by id, by name or, if `process` is empty, the busiest.
void read_xperf_dump(std::istream& input, recording::EventSink& sink, const std::string& process);

}  // namespace cppbench::import
