#pragma once

#include <chrono>
#include <cstdint>
#include <random>
#include <span>
#include <vector>

#include "recording/case_log.h"
#include "workflow/cases/case.h"

namespace cppbench::workflow {

/// One round of each of these cases. A round is one run or, in a comparison, one pair.
using Sweep = std::vector<Case*>;

/// Turns rounds of cases into processes, and what those report into runs.
///
/// A case that fails is ended, and the others go on. Those that shared its process may miss a round.
class CaseRunner {
 public:
  CaseRunner(Executor executor, std::span<CaseProgram> programs, std::uint64_t seed);

  const Executor& executor() const { return executor_; }

  /// Finds the iterations and the metrics of the cases that are parts of a process.
  void calibrate(const Sweep& cases, double wanted_batch_ns);

  /// Adds to each case's `rounds`, or its `warmups`. Unless a run fails, it is all one message to the agent,
  /// and nothing of ours runs while that lasts.
  void run(std::span<const Sweep> sweeps, analysis::Rounds Case::*destination);

  /// When the first call of run() ended.
  std::chrono::system_clock::time_point first_round_end() const { return first_round_end_.value(); }

 private:
  /// Cases that share a process on each side.
  struct Group {
    Sweep cases;
    BySide<std::size_t> layouts;
    bool baseline_first = false;
    BySide<device::RunResult> runs;
    BySide<std::vector<recording::LoggedCase>> logs;

    /// Null unless the case went through all of its batches.
    const recording::LoggedCase* finished(const Case& wanted, project::Side side) const;
  };

  std::vector<Group> group(Sweep cases, const std::function<bool(const Group&, double cost_ns)>& is_full);
  BySide<std::size_t> draw_layouts(CaseProgram& program);
  void execute(std::span<Group> groups, analysis::Rounds Case::*destination);
  std::string orders_for(const Group& group, project::Side side) const;
  void take_log(Group& group, project::Side side);
  void add_round(const Group& group, Case& measured, analysis::Rounds& rounds) const;
  CaseProgram& program_of(const Group& group) const { return programs_[group.cases.front()->program]; }

  Executor executor_;
  std::span<CaseProgram> programs_;
  std::mt19937_64 random_;
  std::optional<std::chrono::system_clock::time_point> first_round_end_;
};

}  // namespace cppbench::workflow
