#include "analysis/bench/gate.h"

#include <algorithm>
#include <cmath>

#include "analysis/bench/comparison.h"
#include "analysis/bench/statistics.h"
#include "support/error.h"
#include "support/text.h"
#include "support/warnings/timing.h"

namespace cppbench::analysis {
namespace {

void fail_metric(const std::string& metric, Warning finding, GateResult& gate) {
  gate.status = GateStatus::failed;
  if (std::find(gate.failed_metrics.begin(), gate.failed_metrics.end(), metric) == gate.failed_metrics.end())
    gate.failed_metrics.push_back(metric);
  gate.findings.push_back(std::move(finding));
}

/// "slowdown", "rise in peak memory" or "fall in requests"
std::string regression_noun(const Metric& metric) {
  if (metric.name == kTime) return "slowdown";
  return (metric.better == Better::lower ? "rise in " : "fall in ") + metric.title;
}

void judge_ratio(const PairedRatio& ratio, const Metric& metric, GateResult& gate) {
  const double limit = gate.max_regression_percent;
  const std::string noun = regression_noun(metric);
  const auto [at_least, at_most] = worsening_of(ratio, metric.better);
  if (100 * at_least > limit) {
    fail_metric(metric.name,
                std::isinf(at_least) ? warnings::kRegressionFromZero(noun)
                                     : warnings::kRegression(noun, 100 * at_least, limit),
                gate);
  } else if (100 * at_most > limit) {
    gate.undecided = true;
    gate.findings.push_back(warnings::kRegressionNotRuledOut(noun, 100 * at_most, limit));
  } else if (ratio.verdict == Verdict::inconclusive) {
    gate.findings.push_back(
        warnings::kChangeNotRuledOut(100 * (*ratio.ci_low - 1), 100 * (*ratio.ci_high - 1), noun, limit));
  }
}

void judge_comparison(const BenchResult& result, const Metrics& gated, double error_rate, GateResult& gate) {
  const std::size_t pairs = result.candidate.summary.runs;
  if (const std::size_t needed = fewest_for_interval(error_rate); pairs < needed) {
    gate.undecided = true;
    return gate.findings.push_back(warnings::kTooFewPairs(needed, pairs));
  }
  for (const Metric& metric : gated) {
    const PairedRatio* ratio = result.comparison->find(metric.name);
    if (ratio == nullptr) fail("GATE names {}, which the runs do not give on this machine", metric.name);
    judge_ratio(*ratio, metric, gate);
  }
}

}  // namespace

GateResult judge_gate(const BenchResult& result, const project::Gate& gate, const Metrics& gated,
                      double error_rate) {
  GateResult judged;
  judged.max_regression_percent = gate.max_regression_percent;
  judged.max_median_ns = gate.max_median_ns;
  if (result.comparison || gate.max_median_ns) judged.status = GateStatus::passed;

  const RunSummary& summary = result.candidate.summary;
  if (result.comparison) judge_comparison(result, gated, error_rate, judged);
  if (gate.max_median_ns && summary.median_ns > *gate.max_median_ns) {
    fail_metric(
        kTime,
        warnings::kOverBudget(format_duration(summary.median_ns), format_duration(*gate.max_median_ns)),
        judged);
  }
  return judged;
}

}  // namespace cppbench::analysis
