#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/android/app.h"
#include "project/project.h"
#include "store/places.h"

namespace cppbench::workflow {

/// What to record, and where the report goes. It has exactly one of the first six.
struct RecordOptions {
  std::vector<std::string> command;
  std::vector<int> pids;
  std::vector<int> tids;
  std::string process_name;
  bool system_wide = false;
  device::AppRequest app;

  bool adb = false;                     // an app implies it
  std::optional<fs::path> adb_program;  // otherwise it is looked for
  std::optional<fs::path> ndk;          // likewise
  std::optional<fs::path> build;        // has unstripped binaries, and builds the device's agent

  std::optional<double> duration_s;  // otherwise until the target ends, or Ctrl-C
  std::string event;                 // empty: CPU time
  project::SamplerChoice sampler = project::SamplerChoice::automatic;
  std::string simpleperf_options;  // separated by spaces
  std::vector<fs::path> library_folders;
  store::Destination destination;
  std::string name;  // of the report; empty: after the target
};

/// `cppbench record`
void record(RecordOptions options);

/// `cppbench profile` for a library that an Android app loads.
void profile_app(project::Project& project, const project::Benchmark& benchmark);

}  // namespace cppbench::workflow
