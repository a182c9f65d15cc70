#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/device.h"
#include "device/run_result.h"
#include "format/passes.h"

namespace cppbench::device {

using ProgramId = std::uint32_t;

struct RecordRequest {
  format::Pass pass = format::Pass::samples;
  project::SamplerChoice sampler = project::SamplerChoice::automatic;
  std::string event;  // empty: CPU time

  /// Samples: the program is run until either is reached, and at least once.
  std::uint64_t wanted_samples = 0;
  double max_time_s = 0;
  /// Samples: a first run that is shorter than this is also the last.
  double least_run_s = 0;

  /// Samples: no syscalls pass will follow, so find waits even where that takes a coarser method.
  bool needs_waits = false;

  /// For probe::setting(), as NAME=value.
  std::vector<std::string> probe_settings;

  /// For each of the runs; see format/cases.h. Empty: the whole program is recorded.
  std::string case_orders;
  /// For whoever gives those orders: a limit on the iterations of a batch.
  std::optional<std::uint64_t> most_iterations;
};

/// A folder with the files of one recording.
struct RecordedPart {
  fs::path folder;
  std::optional<std::size_t> rank;  // in a job of several
};

struct Recorded {
  fs::path folder;                   // on the host, until the next recording
  std::vector<RunResult> runs;       // recording stops at the first that fails
  std::optional<double> iterations;  // of a case, over all the runs; whoever gave the orders adds them up

  /// The folder itself or, under a launcher, one for each rank of each run. Where some ranks have measured
  /// regions, those without any are left out, unless `with_unmeasured`.
  std::vector<RecordedPart> parts(bool with_unmeasured = false) const;
};

/// Processes that were not built with the probe. Exactly one of the first four is set.
struct ObserveRequest {
  std::optional<Launch> command;
  std::vector<int> pids;
  std::vector<int> tids;
  bool system_wide = false;
  std::optional<double> duration_s;  // otherwise until they end, or Ctrl-C
  std::string event;
  project::SamplerChoice sampler = project::SamplerChoice::automatic;
};

/// A conversation with one agent. The agent ends its programs, and itself, when the conversation ends.
class Agent {
 public:
  explicit Agent(Device& device);
  ~Agent();

  ProgramId define(const Launch& launch);

  /// Runs the programs one after the other on the device, and stops after a run that fails.
  /// `case_orders` is empty, or has each run's orders; see format/cases.h.
  std::vector<RunResult> time(std::span<const ProgramId> order,
                              std::span<const std::string> case_orders = {});

  /// Fails if the pass cannot be recorded on this device, and says why.
  Recorded record(ProgramId program, const RecordRequest& request);

  /// Samples until the end. Ctrl-C ends the recording and is not thrown. A command gives one run.
  Recorded observe(const ObserveRequest& request);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace cppbench::device
