#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/machine.h"
#include "project/project.h"
#include "support/process.h"

namespace cppbench::device {

/// A file or folder that takes the place of another during each run; see agent/stand_ins.h.
struct StandIn {
  fs::path place;
  fs::path file;
};

/// A program as the agent starts it. Paths are the device's.
struct Launch {
  std::vector<std::string> emulator;  // its command line, put before the executable
  fs::path executable;
  project::Invocation invocation;
  std::vector<int> cores;
  std::vector<fs::path> code_files;  // the executable and the project's libraries
  std::vector<StandIn> stand_ins;
  bool fresh_copies = false;     // the agent renews `code_files` before each run
  bool captures_output = false;  // for RunResult::output
  bool is_throttled = false;     // it is kept stopped for half of the time; see agent/throttle.h
};

/// Where programs run: this machine, an emulator or another machine.
class Device {
 public:
  virtual ~Device() = default;

  /// Call it after the runs: it flags throttling since the last timed variant was placed.
  virtual Machine describe() = 0;

  /// Whether programs run on other cores than ours, so that building cannot disturb them.
  virtual bool is_remote() const = 0;

  /// Puts the variant and the files that it reads on the device. The two sides of a comparison, and
  /// the two kinds of variant, can be there at once.
  virtual Launch place(const project::Variant& variant, const project::Benchmark& benchmark) = 0;

  /// Puts other builds of the side's timed binaries on the device, each of which is given with the binary
  /// whose place it takes. Returns the same with the device's paths.
  virtual std::vector<StandIn> place_stand_ins(project::Side /*side*/, std::vector<StandIn> on_host) {
    return on_host;
  }

  /// What the runs have made among the files that were placed for them. Only a remote device knows, because
  /// there nothing else writes to those folders.
  virtual std::vector<fs::path> files_made_by_runs() { return {}; }

  /// The host command whose stdin and stdout reach a fresh agent on the device.
  virtual Command agent_command() = 0;

  /// Fails, with the remedy, if the device has gone. It explains an agent that fell silent.
  virtual void check_connection() {}

  /// The processes that have this name, apart from ours.
  virtual std::vector<int> processes_named(const std::string& name) = 0;

  /// A folder on the device, ours alone, for recordings. It goes when the connection does.
  virtual fs::path scratch() = 0;

  /// Makes a folder under scratch() readable here, until the next fetch.
  virtual fs::path fetch(const fs::path& device_folder) = 0;

  /// The host's best copy of a file that was mapped on the device. The build id is hex, and may be empty.
  virtual std::optional<fs::path> host_copy(const std::string& device_path, const std::string& build_id) = 0;
};

/// The benchmark's runner, or the one that its settings and the toolchain imply.
project::Runner runner_for(const project::Benchmark& benchmark, const project::Toolchain& toolchain);

/// The device of that runner. It waits until no other build uses a remote device, so call it before taking
/// the build tree's lock.
std::unique_ptr<Device> connect(project::Project& project, const project::Benchmark& benchmark);

/// This machine, without a project. `scratch` is created, and removed afterwards.
std::unique_ptr<Device> connect_local(const fs::path& scratch);

}  // namespace cppbench::device
