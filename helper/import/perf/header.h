#pragma once

#include <linux/perf_event.h>

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "import/bytes.h"
#include "recording/events.h"

namespace cppbench::import {

struct PerfEvent {
  perf_event_attr attributes{};
  std::string name;
};

/// What a perf.data says about itself. A file has it around its records, a pipe among the first ones.
struct PerfHeader {
  std::vector<PerfEvent> events;
  std::unordered_map<std::uint64_t, std::size_t> event_of_id;
  std::map<std::string, std::string, std::less<>> build_ids;  // by path
  std::vector<recording::EmbeddedSymbols> symbols;
  recording::Architecture architecture = recording::Architecture::unknown;
  std::string kernel_release;
  std::uint64_t lost_samples = 0;  // by simpleperf's own account
  bool from_simpleperf = false;

  void add_event(std::string_view attributes, std::string_view ids);
  void add_feature(std::uint64_t feature, std::string_view bytes);
  void add_build_id(std::uint16_t misc, std::string_view body);
  void name_event(std::uint64_t id, std::string_view name);
};

struct PerfDataRange {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// Reads all but the records, and returns where those are.
PerfDataRange read_perf_header(InputStream& input, PerfHeader& header);

}  // namespace cppbench::import
