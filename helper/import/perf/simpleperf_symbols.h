#pragma once

#include <string_view>
#include <vector>

#include "recording/events.h"

/// The symbols that simpleperf stores with a recording.
namespace cppbench::import {

/// The feature section "file".
void read_simpleperf_files(std::string_view section, std::vector<recording::EmbeddedSymbols>& files);
/// Its successor "file2", which holds protobuf messages.
void read_simpleperf_files2(std::string_view section, std::vector<recording::EmbeddedSymbols>& files);

}  // namespace cppbench::import
