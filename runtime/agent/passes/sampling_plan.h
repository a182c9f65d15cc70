#pragma once

#include <optional>
#include <string>

#include "agent/perf/source.h"

namespace cppbench::agent {

enum class SamplerWish : std::uint8_t { either, perf, timer };
SamplerWish sampler_wish(const format::Message& request);

/// Not a round number, so that it does not fall into step with a program's own timers. A sample costs up
/// to 15 µs in a virtual machine, so a shorter period would slow the program by more than 5%.
inline constexpr std::uint64_t kUsualPeriod = 400'009;
inline constexpr std::uint64_t kWholeSystemPeriod = 1'000'003;

/// How to sample. The first runs put a plan on trial, and it is replaced if it does not suit the program.
struct SamplingPlan {
  std::optional<PerfPlan> perf;   // otherwise the timer sampler
  std::string why_timer;          // for the report
  bool staggers_threads = false;  // see probe/common/stagger.h
  bool through_ptrace = false;    // the timer sampler stops each thread from outside

  bool uses_probes_timers() const { return !perf && !through_ptrace; }
};

inline constexpr int kMostSamplingPlans = 4;

/// How the ranks of a job hand a plan to each other.
format::Message plan_message(const SamplingPlan& plan);
SamplingPlan plan_from_message(const format::Message& message, const PerfEvent& event);

/// The runs so far, under a plan that uses perf.
struct SamplingTrial {
  std::uint64_t runs = 0;
  Nanoseconds cpu_time = 0;  // of whole processes
  std::uint64_t samples = 0;
  std::uint64_t lost_samples = 0;
  PerfFindings findings;
  bool gave_up_waits = false;
};

PerfPlan first_perf_plan(const PerfEvent& event);

/// perf takes its first sample of a thread after a whole period, and so misses half a period of each.
/// Staggering mends that only until the thread first waits, after which the kernel may start its period
/// afresh.
double share_missed_in_short_tasks(const SamplingPlan& plan, const SamplingTrial& trial);

/// Nothing if the plan is good, or cannot be bettered.
std::optional<SamplingPlan> better_plan(const SamplingPlan& plan, const SamplingTrial& trial,
                                        SamplerWish wish);

}  // namespace cppbench::agent
