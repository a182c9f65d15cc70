#include "report/cases/case_tables.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "report/bench/phrases.h"
#include "support/text.h"
#include "support/warnings/timing.h"

namespace cppbench::report {
namespace {

using analysis::CaseResult;
using analysis::CaseStatus;
using analysis::Verdict;

constexpr std::size_t kMostFigureColumns = 4;
constexpr std::size_t kMostCasesNamed = 3;
constexpr double kLargestInFull = 1e9;  // in a column of figures, such as bytes a second

bool has_changed(const analysis::PairedRatio& ratio) {
  return ratio.verdict == Verdict::slower || ratio.verdict == Verdict::faster;
}

/// The ratio that the case is known by: that of a metric which failed the gate, else the time's.
const analysis::PairedRatio* leading_ratio(const CaseResult& one) {
  if (!one.result || !one.result->comparison) return nullptr;
  const std::vector<std::string>& failed = one.result->gate.failed_metrics;
  const analysis::PairedRatio* ratio =
      failed.empty() ? nullptr : one.result->comparison->find(failed.front());
  return ratio != nullptr ? ratio : &one.result->comparison->time();
}

/// Higher is graver. Zero for a case of which there is nothing to tell.
std::pair<int, double> gravity_of(const CaseResult& one) {
  const analysis::PairedRatio* ratio = leading_ratio(one);
  const double size = ratio != nullptr && ratio->ratio > 0 ? std::abs(std::log(ratio->ratio)) : 0;
  if (one.status == CaseStatus::failed) return {5, 0};
  if (one.failed()) return {4, size};
  if (ratio != nullptr && has_changed(*ratio)) return {ratio->verdict == Verdict::slower ? 3 : 2, size};
  return {!one.result || one.result->gate.missing_baseline ? 1 : 0, 0};
}

/// The program's own figures and a harness's counters, as many as fit a line.
std::vector<analysis::Metric> figure_columns(const analysis::Suite& suite) {
  std::vector<analysis::Metric> columns;
  for (const CaseResult& one : suite.cases) {
    if (!one.result) continue;
    for (const analysis::MetricValues& entry : std::span(one.result->candidate.metrics).subspan(1)) {
      const auto same = [&](const analysis::Metric& column) { return column.name == entry.metric.name; };
      if (entry.metric.line.empty() && columns.size() < kMostFigureColumns &&
          std::none_of(columns.begin(), columns.end(), same))
        columns.push_back(entry.metric);
    }
  }
  return columns;
}

/// For each family of several cases, the median that its others are held against.
std::map<std::string, double> first_medians(const analysis::Suite& suite) {
  std::map<std::string, double> firsts;
  std::map<std::string, double> shared;
  for (const CaseResult& one : suite.cases) {
    if (!one.result || one.arguments.empty()) continue;
    const auto [first, is_new] = firsts.try_emplace(one.family, one.result->candidate.summary.median_ns);
    if (!is_new && first->second > 0) shared.insert(*first);
  }
  return shared;
}

/// "a, b, c and 4 more"
std::string some_names(const CaseList& cases) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < std::min(cases.size(), kMostCasesNamed); ++i) names.push_back(cases[i]->name);
  return join(names, ", ") +
         (cases.size() > names.size() ? fmt::format(" and {} more", cases.size() - names.size()) : "");
}

struct CaseColumn {
  Grid::Column heading;
  std::function<std::string(const CaseResult&)> cell;
};

/// A column that is empty for a case without a result.
CaseColumn result_column(std::string title, const std::function<std::string(const CaseResult&)>& cell) {
  return {{std::move(title), Grid::Kind::number},
          [cell](const CaseResult& one) { return one.result ? cell(one) : ""; }};
}

std::vector<CaseColumn> case_columns(const analysis::Suite& suite) {
  const auto any = [&](auto test) { return std::any_of(suite.cases.begin(), suite.cases.end(), test); };
  const bool compared = any([](const CaseResult& one) { return leading_ratio(one) != nullptr; });
  std::vector<CaseColumn> columns{
      {{"case", Grid::Kind::code}, [](const CaseResult& one) { return one.name; }}};
  if (compared) {
    columns.push_back(result_column("baseline", [](const CaseResult& one) {
      const auto& comparison = one.result->comparison;
      return comparison ? format_duration(comparison->baseline.summary.median_ns) : "";
    }));
  }
  columns.push_back(result_column(
      "median", [](const CaseResult& one) { return median_phrase(one.result->candidate.summary); }));
  if (const auto firsts = first_medians(suite); !compared && !firsts.empty()) {
    columns.push_back(result_column("ratio to first", [firsts](const CaseResult& one) {
      const auto first = firsts.find(one.family);
      return first == firsts.end()
                 ? ""
                 : format_quantity(one.result->candidate.summary.median_ns / first->second) + "×";
    }));
  }
  for (const analysis::Metric& metric : figure_columns(suite)) {
    columns.push_back(result_column(metric.title, [metric](const CaseResult& one) {
      const std::optional<double> value = one.result->candidate.typical(metric.name);
      if (value && std::abs(*value) >= kLargestInFull) return fmt::format("{:.3g}", *value);
      return value ? analysis::format_value(*value, metric.unit) : "";
    }));
  }
  if (compared) {
    columns.push_back(result_column("change", [](const CaseResult& one) {
      return leading_ratio(one) != nullptr ? change_phrase(*leading_ratio(one)) : "";
    }));
  }
  if (any([](const CaseResult& one) { return !case_verdict(one).empty() || one.failed(); })) {
    columns.push_back({{"verdict"}, [](const CaseResult& one) {
                         std::string verdict = case_verdict(one);
                         if (!one.result || !one.failed()) return verdict;
                         return verdict.empty() ? std::string("FAILED") : verdict + ", FAILED";
                       }});
  }
  return columns;
}

}  // namespace

std::string case_verdict(const CaseResult& one) {
  if (one.status == CaseStatus::failed) return "could not run";
  if (!one.result) return one.status == CaseStatus::gone ? "gone" : "skipped";
  if (one.result->gate.missing_baseline) return "new";
  const analysis::PairedRatio* ratio = leading_ratio(one);
  if (ratio == nullptr) return "";
  return verdict_phrase(*ratio) + (ratio->metric == analysis::kTime ? "" : ' ' + ratio->metric);
}

std::string absence_phrase(const CaseResult& one) {
  if (one.status == CaseStatus::failed) return one.message;
  if (one.status == CaseStatus::gone) return "Only the baseline has this case.";
  return "The case was skipped" + (one.message.empty() ? "." : ": " + one.message);
}

SortedCases sort_cases(const analysis::Suite& suite) {
  SortedCases sorted;
  for (const CaseResult& one : suite.cases)
    (gravity_of(one).first > 0 ? sorted.notable : sorted.rest).push_back(&one);
  std::stable_sort(sorted.notable.begin(), sorted.notable.end(),
                   [](const CaseResult* a, const CaseResult* b) { return gravity_of(*a) > gravity_of(*b); });
  return sorted;
}

Grid case_grid(const analysis::Suite& suite, const CaseList& cases) {
  Grid grid{.rows = {cases.size(), std::vector<std::string>()}};
  for (const CaseColumn& column : case_columns(suite)) {
    grid.columns.push_back(column.heading);
    for (std::size_t row = 0; row < cases.size(); ++row) grid.rows[row].push_back(column.cell(*cases[row]));
  }
  return grid;
}

Grid scaling_grid(const analysis::Suite& suite) {
  Grid grid{.columns = {{"time grows with", Grid::Kind::code},
                        {"exponent", Grid::Kind::number},
                        {"95% interval", Grid::Kind::number},
                        {"sizes"}}};
  for (const analysis::CaseScaling& scaling : suite.scaling) {
    if (scaling.sizes.empty()) continue;
    grid.rows.push_back(
        {scaling.name(), fmt::format("{:.2f}", scaling.fit.exponent),
         fmt::format("{:.2f} to {:.2f}", scaling.fit.ci_low, scaling.fit.ci_high),
         format_quantity(scaling.sizes.front()) + " to " + format_quantity(scaling.sizes.back())});
  }
  return grid;
}

Warnings case_findings(const analysis::Suite& suite) {
  Warnings findings = suite.gate.findings;
  for (const CaseResult* one : sort_cases(suite).notable) {
    if (!one->message.empty()) findings.push_back(warnings::kOfCases(one->name, one->message));
    if (!one->result || !one->failed()) continue;
    for (const Warning& finding : one->result->gate.findings)
      findings.push_back(warnings::kOfCases(one->name, finding.text));
  }
  CaseList undecided;
  for (const CaseResult& one : suite.cases)
    if (one.result && !one.failed() && one.result->gate.undecided) undecided.push_back(&one);
  if (!undecided.empty())
    findings.push_back(warnings::kCasesUndecided(some_names(undecided), suite.gate.max_regression_percent));
  return findings;
}

Warnings case_warnings(const analysis::Suite& suite) {
  std::vector<std::pair<Warning, CaseList>> bearers;
  std::map<std::string, std::size_t> indices;
  for (const CaseResult& one : suite.cases) {
    if (!one.result) continue;
    for (const Warning& warning : bench_warnings(*one.result)) {
      const auto [entry, is_new] = indices.try_emplace(warning.text, bearers.size());
      if (is_new) bearers.push_back({warning, {}});
      bearers[entry->second].second.push_back(&one);
    }
  }
  Warnings all = suite.warnings;
  const std::size_t measured = suite.count(CaseStatus::measured);
  for (const auto& [warning, cases] : bearers)
    all.push_back(cases.size() == measured && measured > 1
                      ? warning
                      : warnings::kOfCases(some_names(cases), warning.text));
  return all;
}

}  // namespace cppbench::report
