#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/heap/heap_cost.h"
#include "analysis/ranks/rank_profile.h"
#include "recording/simulation.h"
#include "support/warning.h"
#include "symbols/function.h"

namespace cppbench::analysis {

enum class Category : std::uint8_t { user, std_direct, std_internal, runtime, system, generated };

/// What some code cost in one run, or in one iteration of a case. Trees add it up as a whole, so a new kind
/// of cost is one more member here.
struct Cost {
  std::uint64_t samples = 0;  // over all sampled runs; 0 means below resolution
  double weight = 0;          // in the profile's event: nanoseconds, if that is time
  double wait_ns = 0;
  HeapCost heap;  // charged to the nearest function of the user's

  Cost& operator+=(const Cost& more) {
    samples += more.samples;
    weight += more.weight;
    wait_ns += more.wait_ns;
    heap += more.heap;
    return *this;
  }
};

/// What is known of a function or a calling context. An iteration may make a fraction of a call.
struct Figures {
  std::optional<double> calls;  // nothing: not instrumented, or not known for this context
  Cost self;
  Cost total;  // recursion counts once
  std::map<std::string, double> syscalls;
};

/// One call's duration in the traced run, less the hooks' own cost.
struct CallDurations {
  /// A shorter one is lost in the error of that cost.
  static constexpr double kResolutionNs = 1;

  std::uint64_t calls = 0;
  double min_ns = 0;
  double median_ns = 0;
  double p99_ns = 0;
  double max_ns = 0;
};

struct FunctionProfile {
  symbols::FunctionId id = 0;  // in the symbolizer that made the profile; not stored
  symbols::Function function;
  Category category = Category::user;
  Figures figures;
  std::optional<CallDurations> traced;
  recording::SimulatedCost simulated;  // of its own instructions
};

/// Calls from one function to another. Both are indices into Profile::functions.
struct CallEdge {
  std::uint32_t caller = 0;
  std::uint32_t callee = 0;
  std::optional<double> calls;
  Cost total;
};

struct TreeNode {
  static constexpr std::uint32_t kRoot = ~0U;

  std::uint32_t parent = kRoot;
  std::uint32_t function = 0;
  Category category = Category::user;
  Figures figures;
};

struct SystemCallTotal {
  std::string name;
  double count = 0;
  double errors = 0;
  double time_ns = 0;
  std::optional<std::uint32_t> function;  // the user function that made them, in a breakdown by function
};

struct SystemCalls {
  std::vector<SystemCallTotal> by_call;
  std::vector<SystemCallTotal> by_function;
  std::vector<SystemCallTotal> startup;  // outside main(), and by no user function
};

struct Quality {
  std::uint64_t samples = 0;
  std::uint64_t lost_samples = 0;
  std::uint64_t truncated_stacks = 0;
  std::uint64_t unmeasured_samples = 0;  // start-up, or outside CPPBENCH_START and CPPBENCH_STOP
  std::uint64_t balance_breaches = 0;
  std::uint64_t runs = 0;
  bool partial = false;
  Warnings warnings;
  std::optional<double> uncounted_share;  // see join_check.h; nothing without both samples and counts
};

struct PassOutcome {
  enum class Status : std::uint8_t { done, failed, off };

  Status status = Status::off;
  std::string reason;
};

/// The model is the same on every machine, so that their figures agree.
inline constexpr int kSimulatedL1Bytes = 32 << 10;
inline constexpr int kSimulatedLastLevelBytes = 8 << 20;

/// A cause of slowness that the measurements show.
struct Finding {
  std::string rule;
  std::uint32_t function = 0;  // an index into Profile::functions
  std::string file;
  std::uint32_t line = 0;
  double at_stake_ns = 0;  // in one run, or one iteration of a case
  std::string evidence;
  std::string advice;
};

struct Profile {
  std::string name;
  std::string time;           // when it was taken, in ISO 8601; may be empty
  std::string build_id;       // empty for a program that we did not build
  std::string invocation_id;  // as in bench.json; empty if the program was not timed
  std::string sampler;
  std::string event;
  bool event_is_time = true;
  bool has_waits = false;
  bool per_iteration = false;  // the figures are those of one iteration of a case, not of a run
  bool same_work = true;       // the samples and the counts are of the same work, so a call has a time
  double total = 0;
  std::optional<double> median_ns;            // the benchmark's, to hold beside the total
  std::string median_time;                    // when that was measured, if an earlier command did so
  std::map<std::string, PassOutcome> passes;  // by name
  Quality quality;
  std::vector<FunctionProfile> functions;  // by falling self weight
  std::vector<CallEdge> edges;
  std::vector<TreeNode> tree;  // depth first, the heavier child first; recursion is folded
  std::optional<SystemCalls> system_calls;
  std::optional<HeapProfile> heap;
  std::optional<recording::SimulatedCost> simulated;
  std::vector<Finding> findings;
  std::optional<RankProfile> ranks;  // of a job of several, whose CPU time was sampled

  /// The samples are the point of a profile, so it fails with them, or when no pass worked.
  bool has_failed() const;

  /// The weight of one call with its callees, where the passes can tell it.
  std::optional<double> weight_of_a_call(const Figures& figures) const;
};

/// Half the width of the 95% interval of a sampled share, as a fraction of the whole.
double sampling_error(double share, std::uint64_t samples);

}  // namespace cppbench::analysis
