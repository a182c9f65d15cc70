#pragma once

#include <functional>
#include <optional>
#include <string>

#include "analysis/profile.h"
#include "recording/events.h"
#include "report/folder_update.h"
#include "symbols/symbolizer.h"
#include "workflow/workbench.h"

namespace cppbench::workflow {

/// Runs the plan's passes on one side, and stages profile.json with the files that go with it.
analysis::Profile profile_side(Workbench& workbench, project::Side side, const project::ProfilePlan& plan,
                               const PlainRuns& plain, report::FolderUpdate& update);

/// `cppbench profile`
void profile_benchmark(project::Project& project, const project::Benchmark& benchmark);

/// A recording of a program that we did not build.
struct OutsideRecording {
  std::string name;
  std::function<void(recording::EventSink&)> replay;
  symbols::BinarySearch search;
  std::string event;                        // the one that weighs the report; empty: the first
  std::optional<fs::path> timeline_report;  // of the same run, to merge with
};

/// Writes the report folder, and prints the profile and the page's path.
void report_recording(const OutsideRecording& recording, report::FolderUpdate& update);

}  // namespace cppbench::workflow
