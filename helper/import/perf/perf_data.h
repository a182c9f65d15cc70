#pragma once

#include <iosfwd>

#include "recording/events.h"

namespace cppbench::import {

/// Linux perf's and simpleperf's perf.data, as a file or as saved from a pipe, compressed or not.
void read_perf_data(std::istream& input, recording::EventSink& sink);

}  // namespace cppbench::import
