#include "analysis/bench/gate.h"

#include "analysis/bench/statistics.h"
#include "support/text.h"
#include "support/warnings/timing.h"

namespace cppbench::analysis {
namespace {

void judge_slowdown(const PairedRatio& time, std::size_t pairs, double error_rate, GateResult& gate) {
  const double limit = gate.max_regression_percent;
  if (const std::size_t needed = fewest_for_interval(error_rate); pairs < needed) {
    gate.findings.push_back(warnings::kTooFewPairs(needed, pairs));
    return;
  }
  const double at_least = 100 * (*time.ci_low - 1);
  const double at_most = 100 * (*time.ci_high - 1);
  if (at_least > limit) {
    gate.status = GateStatus::failed;
    gate.findings.push_back(warnings::kSlowdown(at_least, limit));
  } else if (at_most > limit) {
    gate.findings.push_back(warnings::kSlowdownNotRuledOut(at_most, limit));
  } else if (time.verdict == Verdict::inconclusive) {
    gate.findings.push_back(warnings::kChangeNotRuledOut(at_least, at_most, limit));
  }
}

}  // namespace

GateResult judge_gate(const BenchResult& result, const project::Gate& gate, double error_rate) {
  GateResult judged;
  judged.max_regression_percent = gate.max_regression_percent;
  judged.max_median_ns = gate.max_median_ns;
  if (result.comparison || gate.max_median_ns) judged.status = GateStatus::passed;

  const RunSummary& summary = result.candidate.summary;
  if (result.comparison) judge_slowdown(result.comparison->time, summary.runs, error_rate, judged);
  if (gate.max_median_ns && summary.median_ns > *gate.max_median_ns) {
    judged.status = GateStatus::failed;
    judged.findings.push_back(
        warnings::kOverBudget(format_duration(summary.median_ns), format_duration(*gate.max_median_ns)));
  }
  return judged;
}

}  // namespace cppbench::analysis
