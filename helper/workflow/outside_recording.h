#pragma once

#include <functional>
#include <optional>
#include <string>

#include "recording/events.h"
#include "store/update.h"
#include "symbols/symbolizer.h"

namespace cppbench::workflow {

/// A recording of a program that we did not build.
struct OutsideRecording {
  std::string name;
  std::function<void(recording::EventSink&)> replay;
  symbols::BinarySearch search;
  std::string event;                        // the one that weighs the report; empty: the first
  std::optional<fs::path> timeline_report;  // of the same run, to merge with
};

/// Writes the report folder, and prints the profile and the page's path.
void report_recording(const OutsideRecording& recording, store::Update& update);

}  // namespace cppbench::workflow
