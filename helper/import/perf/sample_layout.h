#pragma once

#include "import/perf/header.h"
#include "import/perf/record_stream.h"

/// The fields of a record follow its event's `sample_type`; see perf_event_open(2).
namespace cppbench::import {

struct PerfSample {
  struct Counter {
    std::uint64_t value = 0;
    std::uint64_t id = 0;
  };

  std::uint64_t address = 0;
  std::uint64_t period = 0;
  std::vector<Counter> counters;
  std::vector<std::uint64_t> call_chain;  // with context markers
  std::optional<recording::Registers> registers;
  std::string_view stack_memory;
};

/// The index in header.events of a kernel record's event.
std::size_t event_of(const PerfRecord& record, const PerfHeader& header);

/// Zeros for what the event does not record.
recording::Moment moment_of(const PerfRecord& record, const perf_event_attr& attributes);

PerfSample parse_sample(std::string_view body, const perf_event_attr& attributes,
                        recording::Architecture architecture);

}  // namespace cppbench::import
