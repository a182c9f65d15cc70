#pragma once

#include <optional>

#include "analysis/bench/comparison.h"
#include "analysis/bench/result.h"
#include "analysis/bench/run_summary.h"

namespace cppbench::analysis {

/// Run i of either side belongs to round i. Without a comparison only the candidate has runs.
struct Rounds {
  std::vector<Run> candidate;
  std::vector<Run> baseline;
  std::vector<bool> baseline_first;
  std::size_t layouts = 1;  // that each side was linked in
};

/// Decides when there are enough rounds. A round is one run or, in a comparison, one pair.
///
/// A comparison may look at its data only at numbers of rounds that are fixed beforehand. Those looks share
/// half of the error rate, and the look at the run or time limit gets all that is left. The interval thus
/// keeps its confidence wherever the rule stops. A gate that is undecided at the time limit goes into
/// overtime, for which that look keeps a part back.
class StoppingRule {
 public:
  /// `error_rate` is that of each gated metric's ratio, if there is a comparison.
  StoppingRule(const project::RunPlan& plan, project::Gate gate, Metrics gated,
               std::optional<double> error_rate);

  /// Call it after every batch. `baseline` is empty without a comparison.
  std::optional<StopCause> check(Runs candidate, Runs baseline, double seconds);

  /// The most rounds that may run before check() is called again; at least 1.
  std::size_t batch_limit(std::size_t rounds, double seconds) const;

  /// An estimate of the number of rounds at the end.
  std::size_t expected_rounds(std::size_t rounds, double seconds) const;

  /// What the comparison is to be drawn with, once the rule has stopped.
  RatioRule final_rule() const;

  /// The statistics of both sides, their comparison and the gate's verdict. The caller adds what was
  /// measured, and where.
  BenchResult conclude(const Rounds& warmups, const Rounds& rounds, const Metrics& metrics,
                       StopCause stopped_by) const;

 private:
  bool begin_overtime(Runs candidate, Runs baseline, double seconds);
  bool median_is_settled(Runs candidate);
  bool comparison_is_settled(Runs candidate, Runs baseline);
  bool budget_is_settled(Runs candidate) const;
  RatioRule rule_with(double error_rate) const;
  std::size_t look_after(std::size_t rounds) const;
  std::size_t fewest_rounds() const;
  std::size_t rounds_in_time(std::size_t rounds, double seconds) const;

  project::RunPlan plan_;
  project::Gate gate_;
  Metrics gated_;
  std::optional<double> error_rate_;
  std::size_t most_rounds_;
  std::size_t next_look_;
  double look_error_rate_ = 0;
  double final_error_rate_;
  double deadline_s_;
  double overtime_s_;  // that may still be added to it
  bool is_in_overtime_ = false;
  double excess_width_ = 1;  // the interval at the last look, over the width that is wanted
  std::size_t last_look_ = 0;
};

}  // namespace cppbench::analysis
