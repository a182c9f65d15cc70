#pragma once

#include <functional>
#include <string>

#include "import/perf/header.h"

namespace cppbench::import {

/// The record types that perf and simpleperf add to the kernel's.
enum ToolRecordType : std::uint32_t {
  kRecordAttributes = 64,
  kRecordTracingData = 66,
  kRecordBuildId = 67,
  kRecordFinishedRound = 68,
  kRecordAuxiliaryData = 71,
  kRecordEventUpdate = 78,
  kRecordFeature = 80,
  kRecordCompressed = 81,
  kRecordCompressed2 = 83,
  kRecordSimpleperfKallsyms = 32769,
  kRecordSimpleperfSplit = 32772,
  kRecordSimpleperfSplitEnd = 32773,
  kRecordSimpleperfEventIds = 32774,
};

struct PerfRecord {
  std::uint32_t type = 0;
  std::uint16_t misc = 0;
  std::string body;
};

/// Hands over the records in file order, decompressed and with split ones rejoined.
void for_each_perf_record(InputStream& input, PerfDataRange range,
                          const std::function<void(PerfRecord&&)>& receive);

}  // namespace cppbench::import
