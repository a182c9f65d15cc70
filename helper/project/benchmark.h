#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "format/passes.h"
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
  std::vector<std::string> load;   // the client, if the program is a server
  std::string ready;  // a regular expression for the server's output; empty: it is ready when it listens
  std::vector<std::string> launcher;  // a command that starts the program, such as mpiexec -n 4
  int expected_exit = 0;
  double timeout_s = 60;

  /// Every list of words that may name files, targets or parameters.
  auto word_lists() { return std::array{&arguments, &environment, &setup, &load, &launcher}; }
  auto word_lists() const { return std::array{&arguments, &environment, &setup, &load, &launcher}; }
};

/// How many runs are measured.
struct RunPlan {
  int warmups = 2;
  std::optional<int> fixed_runs;
  int min_runs = 20;
  int max_runs = 2000;
  double precision_percent = 1;
  double max_time_s = 10;
  double overtime_s = 20;  // for a gate that is undecided by then
};

enum class Undecided : std::uint8_t { pass, fail };

/// What a result is held against.
struct Gate {
  std::optional<std::string> compare_target;
  std::optional<std::string> baseline_revision;
  std::optional<std::string> candidate_revision;  // in place of the working tree, for bisecting
  double max_regression_percent = 5;
  double max_memory_regression_percent = 25;
  Undecided undecided = Undecided::pass;
  std::optional<double> max_median_ns;
  std::optional<double> max_allocations;
  std::optional<double> max_exponent;
  std::vector<std::string> metrics;  // their names, not checked yet; empty: the usual ones
};

enum class SamplerChoice : std::uint8_t { automatic, perf, timer };
enum class Runner : std::uint8_t { automatic, local, emulator, adb, ssh };
enum class TimelineDetail : std::uint8_t { automatic, full };
enum class Harness : std::uint8_t { automatic, none, google_benchmark, catch2 };

using PassSet = std::set<format::Pass>;

/// What PASSES means by `all`.
inline PassSet usual_passes() {
  PassSet passes;
  for (const format::PassRow& row : format::kProfilePasses) {
    if (row.in_all) passes.insert(row.pass);
  }
  return passes;
}

struct ProfilePlan {
  PassSet passes = usual_passes();
  SamplerChoice sampler = SamplerChoice::automatic;
  std::string event;     // empty: CPU time
  int samples = 10'000;  // every share is then within a point of the truth, 19 times in 20
  std::optional<int> max_contexts;
  TimelineDetail timeline = TimelineDetail::automatic;
  std::optional<int> timeline_limit_mib;
};

/// One of `count` parts of a benchmark's cases.
struct Shard {
  int index = 1;  // from 1
  int count = 1;

  bool operator==(const Shard&) const = default;
};

/// Where a benchmark's cases come from, and which of them are measured.
struct CaseSelection {
  Harness harness = Harness::automatic;
  std::optional<std::string> filter;  // a regular expression
  std::optional<Shard> shard;
};

struct Parameter {
  std::string name;
  std::vector<std::string> values;
};

/// A figure that the program prints.
struct PrintedMetric {
  std::string name;
  std::string pattern;  // a regular expression whose first group is the number
  bool higher_is_better = false;
};

struct AndroidPlan {
  std::optional<std::string> adb;  // the program; otherwise it is looked for
  bool allow_perf = false;
  // For an app:
  std::string activity;
  std::string test;
  bool compile_java = false;
  std::string simpleperf_options;
};

struct SshPlan {
  std::vector<std::string> destinations;
  std::string command = "ssh";  // a line of shell
};

/// Code that gets no hooks.
struct Exclusions {
  std::vector<std::string> targets;
  std::vector<std::string> paths;  // absolute

  bool operator==(const Exclusions&) const = default;
};

/// One cppbench_add call, with the settings of format/settings.def applied and checked.
struct Benchmark {
  std::string name;  // of its report
  /// The name that cppbench_add gave it, if any did. It differs from `name` after --name.
  std::optional<std::string> declared_name;
  std::string target;
  fs::path directory;  // where its relative paths started
  Invocation invocation;
  RunPlan runs;
  Gate gate;
  ProfilePlan profile;
  CaseSelection cases;
  std::vector<Parameter> parameters;
  std::vector<PrintedMetric> metrics;
  AndroidPlan android;
  SshPlan ssh;
  Runner runner = Runner::automatic;
  std::vector<int> cores;             // empty: any
  std::optional<std::string> app;     // the Android package that loads this library target
  std::vector<std::string> writable;  // folders that a variant's build may write to, besides its own
  Exclusions uncounted;
  /// Targets that `invocation` names as $<TARGET_FILE:x> or $<TARGET_FILE_DIR:x>. Variant::invocation has the
  /// paths.
  std::vector<std::string> used_targets;
};

}  // namespace cppbench::project
