#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "device/machine.h"
#include "project/benchmark.h"
#include "project/variant.h"
#include "support/stage_times.h"
#include "support/warning.h"

/// A benchmark's result. docs/schemas/bench.schema.json describes each member.
namespace cppbench::analysis {

enum class StopCause : std::uint8_t { fixed_runs, precision, verdict, run_limit, time_limit };
enum class Verdict : std::uint8_t { slower, faster, same, inconclusive };
enum class GateStatus : std::uint8_t { none, passed, failed };

struct CounterSummary {
  double median = 0;
  double coverage = 1;
};

struct RunSummary {
  std::size_t runs = 0;
  double median_ns = 0;
  std::optional<double> ci_low_ns;
  std::optional<double> ci_high_ns;
  double ci_confidence = 0;
  bool stable = false;
  std::optional<std::string> unstable_reason;
  double mean_ns = 0;
  std::optional<double> stddev_ns;
  std::optional<double> relative_standard_error;
  double min_ns = 0;
  double max_ns = 0;
  double p90_ns = 0;
  double p95_ns = 0;
  double p99_ns = 0;
  std::optional<double> drift;
  bool drifting = false;

  double process_ns = 0;
  double user_ns = 0;
  double system_ns = 0;
  std::int64_t max_rss_bytes = 0;
  double minor_faults = 0;
  double major_faults = 0;
  double voluntary_switches = 0;
  double involuntary_switches = 0;
  std::optional<CounterSummary> cycles;
  std::optional<CounterSummary> instructions;
};

struct RunColumns {
  std::vector<std::int64_t> process_ns;
  std::vector<std::int64_t> user_ns;
  std::vector<std::int64_t> system_ns;
  std::vector<std::int64_t> max_rss_bytes;
};

/// The runs of one program.
struct SideResult {
  std::vector<std::int64_t> samples_ns;
  std::vector<std::int64_t> warmups_ns;
  std::vector<std::size_t> outliers;
  RunColumns runs;
  RunSummary summary;
  project::BuildFacts build;
};

/// Candidate over baseline.
struct PairedRatio {
  double ratio = 1;
  std::optional<double> ci_low;
  std::optional<double> ci_high;
  double confidence = 0;
  Verdict verdict = Verdict::inconclusive;
};

struct Comparison {
  PairedRatio time;
  std::string label;
  std::vector<bool> baseline_first;
  std::optional<PairedRatio> cpu_time;
  std::optional<PairedRatio> max_rss;
  std::optional<PairedRatio> instructions;
  SideResult baseline;
};

struct GateResult {
  GateStatus status = GateStatus::none;
  double max_regression_percent = 0;
  std::optional<double> max_median_ns;
  std::optional<std::string> missing_baseline;
  Warnings findings;
};

struct InvocationFacts {
  std::string id;
  std::vector<std::string> arguments;
  int expected_exit = 0;
};

struct BenchResult {
  std::string name;
  std::string time;
  std::string cppbench_version;
  bool narrowed = false;
  InvocationFacts invocation;
  project::RunPlan plan;
  StopCause stopped_by = StopCause::fixed_runs;
  SideResult candidate;
  std::optional<Comparison> comparison;
  GateResult gate;
  device::Machine machine;
  std::vector<StageTime> stages;
  Warnings warnings;
};

}  // namespace cppbench::analysis
