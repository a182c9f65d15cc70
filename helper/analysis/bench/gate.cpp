#include "analysis/bench/gate.h"

#include <algorithm>

#include "analysis/bench/statistics.h"
#include "support/text.h"
#include "support/warnings/heap.h"
#include "support/warnings/timing.h"

namespace cppbench::analysis {
namespace {

// A program that has a core to itself loses it a few times a second, and one that shares it at every slice.
constexpr double kPreemptionsOnABusyMachine = 50;  // in a second of CPU time

void fail_metric(const std::string& metric, Warning finding, GateResult& gate) {
  gate.status = GateStatus::failed;
  if (std::find(gate.failed_metrics.begin(), gate.failed_metrics.end(), metric) == gate.failed_metrics.end())
    gate.failed_metrics.push_back(metric);
  gate.findings.push_back(std::move(finding));
}

bool competed_for_cores(const SideResult& runs) {
  const MetricValues* preemptions = runs.find(kPreemptions);
  const MetricValues* cpu = runs.find(kCpuTime);
  return preemptions != nullptr && cpu != nullptr && mean_of(preemptions->values) >= 0.5 &&
         mean_of(preemptions->values) > kPreemptionsOnABusyMachine * mean_of(cpu->values) / 1e9;
}

void leave_undecided(const BenchResult& result, const project::Gate& gate, GateResult& judged) {
  const std::string pairs = counted_noun(result.candidate.summary.runs, "pair");
  const char* limit = result.stopped_by == StopCause::fixed_runs  ? "RUNS"
                      : result.stopped_by == StopCause::run_limit ? "MAX_RUNS"
                                                                  : "MAX_TIME";
  const bool is_busy =
      competed_for_cores(result.candidate) && competed_for_cores(result.comparison->baseline);
  judged.undecided = true;
  judged.undecided_cause =
      fmt::format("{}{} allowed only {}", is_busy ? "the machine was busy, and " : "", limit, pairs);
  judged.findings.push_back(is_busy ? warnings::kUndecidedUnderLoad(limit) : warnings::kUndecided(limit));
  if (gate.undecided == project::Undecided::fail) judged.status = GateStatus::failed;
}

}  // namespace

GateResult judge_gate(const BenchResult& result, const project::Gate& gate,
                      const std::vector<Ruling>& rulings, std::size_t pairs_needed) {
  GateResult judged;
  judged.max_regression_percent = gate.max_regression_percent;
  judged.max_median_ns = gate.max_median_ns;
  judged.max_allocations = gate.max_allocations;
  if (result.comparison || gate.max_median_ns || gate.max_allocations) judged.status = GateStatus::passed;

  const Standing worst = worst_standing(rulings);
  for (const Ruling& ruling : rulings) {
    if (ruling.standing == Standing::exceeded) {
      fail_metric(ruling.metric.name, *ruling.finding, judged);
    } else if (ruling.finding && worst != Standing::exceeded) {
      judged.findings.push_back(*ruling.finding);
    }
  }
  const RunSummary& summary = result.candidate.summary;
  const bool lacks_pairs = result.comparison && summary.runs < pairs_needed;
  if (lacks_pairs) judged.findings.push_back(warnings::kTooFewPairs(pairs_needed, summary.runs));
  if (gate.max_median_ns && summary.median_ns > *gate.max_median_ns) {
    fail_metric(
        kTime,
        warnings::kOverBudget(format_duration(summary.median_ns), format_duration(*gate.max_median_ns)),
        judged);
  }
  if (const auto allocations = result.candidate.typical(kAllocationCount);
      gate.max_allocations && allocations > gate.max_allocations) {
    const char* scope = !result.candidate.find(kProcessTime) ? "An iteration makes"
                        : !result.invocation.load.empty()    ? "Under its load, the server makes"
                        : result.narrowed                    ? "The marked regions make"
                                                             : "A run makes";
    fail_metric(kAllocationCount,
                warnings::kTooManyAllocations(scope, format_quantity(*allocations),
                                              *allocations == 1 ? "" : "s", *gate.max_allocations),
                judged);
  }
  if (judged.failed_metrics.empty() && (lacks_pairs || worst == Standing::undecided))
    leave_undecided(result, gate, judged);
  return judged;
}

}  // namespace cppbench::analysis
