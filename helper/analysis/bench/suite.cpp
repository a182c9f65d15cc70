#include "analysis/bench/suite.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "support/error.h"
#include "support/text.h"
#include "support/warnings/timing.h"

namespace cppbench::analysis {
namespace {

/// The cases that differ only in one numeric argument.
struct SizeSeries {
  std::string parameter;
  std::string name;
  std::multimap<double, const CaseResult*> by_size;  // above zero
  bool has_zero = false;

  /// 0, 1, 2 and so on choose among inputs, and are no sizes.
  bool is_index() const {
    return has_zero && !by_size.empty() && by_size.rbegin()->first == static_cast<double>(by_size.size());
  }
};

std::string series_name(const CaseResult& one, const CaseArgument& varied) {
  std::vector<std::string> parts{one.family};
  for (const CaseArgument& other : one.arguments)
    if (&other != &varied) parts.push_back(other.name + '=' + other.value);
  std::erase(parts, "");
  return join(parts, ",");
}

std::vector<SizeSeries> size_series(const std::vector<CaseResult>& cases) {
  std::vector<SizeSeries> all;
  std::map<std::pair<std::string, std::string>, std::size_t> indices;
  for (const CaseResult& one : cases) {
    for (const CaseArgument& argument : one.arguments) {
      const double size = parse_number<double>(argument.value).value_or(-1);
      if (!one.result || !(size >= 0 && std::isfinite(size))) continue;
      const std::string name = series_name(one, argument);
      const auto [entry, is_new] = indices.try_emplace({argument.name, name}, all.size());
      if (is_new) all.push_back({argument.name, name});
      SizeSeries& series = all[entry->second];
      series.has_zero |= size == 0;
      if (size > 0) series.by_size.emplace(size, &one);
    }
  }
  std::erase_if(all, [](const SizeSeries& series) { return series.is_index(); });
  return all;
}

/// Other programs interrupt long runs more often than short ones, which would make the time seem to grow
/// faster. Runs that waited for nothing else are then judged by their CPU time.
const char* metric_to_fit(const SizeSeries& series) {
  bool has_waited = false;
  for (const auto& [size, one] : series.by_size) {
    const bool is_part_of_process = one->result->narrowed;
    if (is_part_of_process || one->result->candidate.find(kCpuTime) == nullptr) return kTime;
    has_waited |=
        std::ranges::count(one->result->warnings, warnings::kWaitedForCore.name, &Warning::kind) > 0;
  }
  return has_waited ? kCpuTime : kTime;
}

std::optional<CaseScaling> fit_series(const SizeSeries& series) {
  CaseScaling scaling{.parameter = series.parameter, .series = series.name};
  std::vector<SizedRuns> runs;
  const char* metric = metric_to_fit(series);
  for (const auto& [size, one] : series.by_size) {
    runs.push_back({size, one->result->candidate.find(metric)->values});
    scaling.cases.push_back(one->name);
    scaling.sizes.push_back(size);
  }
  const std::optional<Scaling> fit = fit_scaling(runs);
  if (!fit) return std::nullopt;
  scaling.fit = *fit;
  return scaling;
}

void judge_exponents(Suite& suite) {
  const double limit = *suite.max_exponent;
  if (suite.gate.status == GateStatus::none) suite.gate.status = GateStatus::passed;
  for (const CaseScaling& scaling : suite.scaling) {
    const std::string what = scaling.name();
    if (scaling.fit.exceeds(limit)) {
      suite.gate.status = GateStatus::failed;
      suite.gate.findings.push_back(warnings::kExponentTooHigh(what, scaling.fit.ci_low, limit));
    } else if (scaling.fit.ci_high > limit) {
      suite.gate.findings.push_back(warnings::kExponentNotRuledOut(what, scaling.fit.ci_high, limit));
    }
  }
}

}  // namespace

bool Suite::failed() const {
  return gate.status == GateStatus::failed ||
         std::any_of(cases.begin(), cases.end(), [](const CaseResult& one) { return one.failed(); });
}

std::size_t Suite::count(CaseStatus status) const {
  return std::count_if(cases.begin(), cases.end(),
                       [&](const CaseResult& one) { return one.status == status; });
}

void judge_suite(Suite& suite) {
  for (const SizeSeries& series : size_series(suite.cases))
    if (auto scaling = fit_series(series)) suite.scaling.push_back(std::move(*scaling));

  std::vector<std::string>& failed_metrics = suite.gate.failed_metrics;
  for (const CaseResult& one : suite.cases) {
    if (!one.result) continue;
    const GateResult& gate = one.result->gate;
    suite.gate.status = std::max(suite.gate.status, gate.status);
    suite.gate.max_regression_percent = gate.max_regression_percent;
    suite.gate.undecided |= gate.undecided;
    if (!suite.gate.undecided_cause) suite.gate.undecided_cause = gate.undecided_cause;
    suite.gate.max_median_ns = gate.max_median_ns;
    suite.gate.max_allocations = gate.max_allocations;
    for (const std::string& metric : gate.failed_metrics)
      if (std::count(failed_metrics.begin(), failed_metrics.end(), metric) == 0)
        failed_metrics.push_back(metric);
  }
  if (suite.count(CaseStatus::failed) > 0) suite.gate.status = GateStatus::failed;

  if (!suite.max_exponent) return;
  // A shard may have been dealt no series, and a case that failed has its own message.
  if (suite.scaling.empty() && !suite.shard && !suite.failed()) {
    fail(
        "MAX_EXPONENT needs cases that differ in a number, and {} has none. Give it a PARAMETER with at "
        "least two sizes.",
        suite.name);
  }
  judge_exponents(suite);
}

}  // namespace cppbench::analysis
