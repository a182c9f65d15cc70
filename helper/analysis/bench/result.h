#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "analysis/bench/metrics.h"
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

/// How the times of the runs are spread.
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
};

struct MetricValues {
  Metric metric;
  double typical = 0;  // the median, or the mean where the metric needs that
  std::optional<double> ci_low;
  std::optional<double> ci_high;
  double coverage = 1;         // the lowest of any run
  std::vector<double> values;  // one for each run; a stored result may lack those of a listed metric
};

/// The runs of one program.
struct SideResult {
  std::vector<double> warmups_ns;
  std::vector<std::size_t> outliers;
  RunSummary summary;
  std::vector<MetricValues> metrics;  // those that every run gave; the time comes first
  project::BuildFacts build;

  const std::vector<double>& samples_ns() const { return metrics.front().values; }
  const MetricValues* find(std::string_view metric) const;
  std::optional<double> typical(std::string_view metric) const;
};

/// Candidate over baseline. It is infinite where the baseline's value is zero and the candidate's is not.
struct PairedRatio {
  std::string metric;
  double ratio = 1;
  std::optional<double> ci_low;
  std::optional<double> ci_high;
  double confidence = 0;
  Verdict verdict = Verdict::inconclusive;  // `slower` means worse, whichever way the metric improves
};

struct Comparison {
  std::string label;
  std::vector<PairedRatio> ratios;  // of the compared metrics that both sides have; the time comes first
  std::vector<bool> baseline_first;
  std::size_t layouts = 1;  // that each side was linked in
  SideResult baseline;

  const PairedRatio& time() const { return ratios.front(); }
  const PairedRatio* find(std::string_view metric) const;
};

struct GateResult {
  GateStatus status = GateStatus::none;
  double max_regression_percent = 0;
  std::optional<double> max_median_ns;
  std::optional<double> max_allocations;
  std::optional<std::string> missing_baseline;
  std::vector<std::string> failed_metrics;
  bool undecided = false;  // a regression above the limit was neither shown nor ruled out
  std::optional<std::string> undecided_cause;
  Warnings findings;
};

struct InvocationFacts {
  std::string id;
  std::vector<std::string> arguments;
  int expected_exit = 0;
  std::vector<std::string> load;  // the client of a server
};

struct BenchResult {
  std::string name;
  std::optional<std::string> benchmark;  // that this is a case of
  bool per_iteration = false;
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

  bool failed() const { return gate.status == GateStatus::failed; }
};

}  // namespace cppbench::analysis
