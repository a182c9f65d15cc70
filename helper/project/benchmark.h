#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/files.h"

namespace cppbench::project {

/// How a program is started. Paths are absolute.
struct Invocation {
  std::vector<std::string> arguments;
  std::optional<fs::path> input_file;
  fs::path working_directory;
  std::vector<std::string> environment;  // NAME=value
  std::vector<fs::path> data;
  std::vector<std::string> setup;  // one command, run untimed before every run
  int expected_exit = 0;
  double timeout_s = 60;
};

/// How many runs are measured.
struct RunPlan {
  int warmups = 2;
  std::optional<int> fixed_runs;
  int min_runs = 20;
  int max_runs = 2000;
  double precision_percent = 1;
  double max_time_s = 10;
};

/// What a result is held against.
struct Gate {
  std::optional<std::string> compare_target;
  std::optional<std::string> baseline_revision;
  double max_regression_percent = 5;
  std::optional<double> max_median_ns;
};

enum class SamplerChoice : std::uint8_t { automatic, perf, timer };
enum class Runner : std::uint8_t { automatic, local, emulator, adb };

struct ProfilePlan {
  bool samples = true;
  bool counts = true;
  bool syscalls = true;
  bool timeline = true;
  SamplerChoice sampler = SamplerChoice::automatic;
  std::string event;  // empty: CPU time
  bool full_timeline = false;
};

/// Code that gets no hooks.
struct Exclusions {
  std::vector<std::string> targets;
  std::vector<std::string> paths;  // absolute

  bool operator==(const Exclusions&) const = default;
};

/// One cppbench_add call, with the environment's and the cache's settings applied and checked.
struct Benchmark {
  std::string name;
  std::string target;
  Invocation invocation;
  RunPlan runs;
  Gate gate;
  ProfilePlan profile;
  Runner runner = Runner::automatic;
  std::vector<int> cores;          // empty: any
  std::optional<std::string> app;  // the Android package that loads this library target
  Exclusions uncounted;
  /// Targets that `invocation` names as $<TARGET_FILE:x> or $<TARGET_FILE_DIR:x>. Variant::invocation has the
  /// paths.
  std::vector<std::string> used_targets;
};

}  // namespace cppbench::project
