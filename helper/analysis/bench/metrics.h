#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "device/run_result.h"
#include "project/benchmark.h"

/// What a run is measured by. Statistics, the comparison, the gate, history and every report walk a list of
/// metrics, and know none but the time by name.
namespace cppbench::analysis {

enum class Unit : std::uint8_t { nanoseconds, bytes, number };
enum class Better : std::uint8_t { lower, higher };

/// How far a metric travels. Each level includes those before it.
enum class Reach : std::uint8_t {
  listed,    // among a result's statistics
  compared,  // paired with the baseline, kept in history, and open to GATE
  exported,  // to the services that track benchmarks
};

/// What the gate does with a metric when GATE does not say.
enum class Gating : std::uint8_t {
  on_request,
  guarded,  // it is measured until a regression is shown or ruled out
  leading,  // and until its change is known to PRECISION
};

/// What stands for the values of many runs.
enum class Typical : std::uint8_t {
  median,
  mean,   // the kernel splits CPU time by where its ticks fell, so only the mean of many short runs is right
  tail,   // see tail.h
  exact,  // it has no noise, so one run of a pass gives the value of them all
};

struct Reading {
  double value = 0;
  double coverage = 1;  // below 1 if a hardware counter was shared, and its count scaled up
};

struct Metric {
  std::string name;  // as GATE and the stored files spell it
  std::string title;
  Unit unit = Unit::number;
  Better better = Better::lower;
  Reach reach = Reach::exported;
  /// A smaller difference between two runs may come from the instrument alone.
  double resolution = 0;
  Gating gating = Gating::on_request;
  /// A whole process that worsens by no more than this has not regressed, whatever the percentage.
  double floor = 0;
  Typical typical = Typical::median;
  bool in_headline = true;  // of the page, beside the time
  /// The line of the statistics that shows it, and its words there. Without them it has a line of its own.
  std::string line;
  std::string wording;  // "{}" stands for the value, and "{title}" for the title
  /// Takes the value from a process that ran. Nothing where the machine does not tell.
  std::function<std::optional<Reading>(const device::RunResult&)> read;

  bool is_exact() const { return typical == Typical::exact; }
};

using Metrics = std::vector<Metric>;

inline constexpr char kTime[] = "time";
inline constexpr char kProcessTime[] = "process";
inline constexpr char kStartup[] = "startup";
inline constexpr char kLoadLength[] = "load_length";
inline constexpr char kTail[] = "tail";
inline constexpr char kUserTime[] = "user";
inline constexpr char kSystemTime[] = "system";
inline constexpr char kCpuTime[] = "cpu";
inline constexpr char kPeakMemory[] = "memory";
inline constexpr char kAllocationCount[] = "allocations";
inline constexpr char kInstructions[] = "instructions";
inline constexpr char kPreemptions[] = "involuntary_switches";

/// The table of what every process gives. The time comes first.
const Metrics& standard_metrics();

/// The table's row or, for any other name, a plain number that is compared and exported.
Metric metric_named(const std::string& name);

/// What takes the place of the row of instructions where no hardware counter gives them.
Metric simulated_instructions();

/// The standard ones, and the figures that the benchmark's program prints. Fails at a bad METRIC.
Metrics metrics_of(const project::Benchmark& benchmark);

/// Those that GATE names or, without it, those that are gated unasked. Fails at a name that is none of
/// `metrics`.
Metrics gated_metrics(const project::Benchmark& benchmark, const Metrics& metrics);

using Readings = std::map<std::string, Reading, std::less<>>;  // by metric

/// One run of one case.
struct Run {
  bool narrowed = false;  // the program called CPPBENCH_START
  double iterations = 1;  // the readings are those of one of them, and so that much finer than the instrument
  Readings readings;
  device::Leftovers leftovers;
  std::optional<device::Load> load;
};

using Runs = std::span<const Run>;

Run read_run(const device::RunResult& process, const Metrics& metrics);

/// One metric of every run. Empty unless every run has it.
std::vector<double> column_of(Runs runs, std::string_view metric);

/// "12.3 ms", "1.50 MiB" or "10,000"
std::string format_value(double value, Unit unit);

}  // namespace cppbench::analysis
