#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "analysis/profile.h"
#include "analysis/ranks/rank_tally.h"
#include "analysis/sampled_stacks.h"
#include "recording/events.h"

namespace cppbench::analysis {

/// Waits or system calls that had one stack.
struct StackTally {
  std::vector<symbols::LocationId> locations;  // leaf first
  bool truncated = false;
  std::string system_call;
  std::uint64_t count = 0;
  std::uint64_t errors = 0;
  std::uint64_t duration_ns = 0;
  std::uint64_t holding_ns = 0;  // of a wait, if it was asked for; see explain/holding_waits.h
};

/// One recording, reduced to its distinct stacks.
struct Observations {
  recording::RecordingFacts facts;
  recording::EventType event;  // the one that `samples` are of
  std::uint64_t runs = 1;
  std::optional<double> iterations;  // of a case, over all the runs
  std::vector<SampledStack> samples;
  std::vector<StackTally> waits;
  std::vector<StackTally> system_calls;
  std::vector<SystemCallTotal> unmeasured_system_calls;
  std::uint64_t unmeasured_samples = 0;
  std::uint64_t lost_samples = 0;
  std::vector<RankTally> ranks;  // of a job of several

  /// The part of an amount that one run has, or one iteration of a case.
  double per_run(std::uint64_t amount) const {
    return static_cast<double>(amount) / iterations.value_or(static_cast<double>(runs));
  }
};

/// The samples and waits of several recordings of one program, as if they were one. There is at least one.
Observations combined(std::span<const Observations> recordings);

}  // namespace cppbench::analysis
