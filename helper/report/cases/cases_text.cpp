#include "report/cases/cases_text.h"

#include <algorithm>

#include "report/bench/phrases.h"
#include "report/bench/terminal.h"
#include "report/cases/case_tables.h"
#include "support/console.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

// About a screen. A suite that has no more than this is shown whole.
constexpr std::size_t kCasesOnScreen = 40;
// GitHub drops a summary above 1 MiB.
constexpr std::size_t kMostMarkdownCases = 500;

CaseList first_cases(CaseList cases, std::size_t most) {
  cases.resize(std::min(cases.size(), most));
  return cases;
}

CaseList notable_then_rest(const SortedCases& sorted) {
  CaseList all = sorted.notable;
  all.insert(all.end(), sorted.rest.begin(), sorted.rest.end());
  return all;
}

Warnings first_findings(const analysis::Suite& suite) {
  Warnings findings = case_findings(suite);
  findings.resize(std::min(findings.size(), kCasesOnScreen));
  return findings;
}

Grid first_exponents(const analysis::Suite& suite, std::size_t most) {
  Grid grid = scaling_grid(suite);
  grid.rows.resize(std::min(grid.rows.size(), most));
  return grid;
}

const analysis::BenchResult* first_result(const analysis::Suite& suite, bool with_comparison) {
  for (const analysis::CaseResult& one : suite.cases)
    if (one.result && (one.result->comparison || !with_comparison)) return &*one.result;
  return nullptr;
}

std::string markdown_cases(const analysis::Suite& suite, const CaseList& cases) {
  const CaseList shown = first_cases(cases, kMostMarkdownCases);
  const std::size_t more = cases.size() - shown.size();
  return grid_for_markdown(case_grid(suite, shown)) +
         (more > 0 ? fmt::format("The page has {} more.\n\n", format_count(more)) : "");
}

}  // namespace

std::string changes_phrase(const analysis::Suite& suite) {
  std::vector<std::pair<std::string, std::size_t>> tallies;
  for (const analysis::CaseResult* one : notable_then_rest(sort_cases(suite))) {
    const std::string verdict = case_verdict(*one);
    if (verdict.empty()) continue;
    auto tally =
        std::find_if(tallies.begin(), tallies.end(), [&](auto& other) { return other.first == verdict; });
    if (tally == tallies.end()) tally = tallies.insert(tally, {verdict, 0});
    ++tally->second;
  }
  std::vector<std::string> parts;
  parts.reserve(tallies.size());
  for (const auto& [verdict, count] : tallies) parts.push_back(format_count(count) + ' ' + verdict);
  return join(parts, ", ");
}

std::string suite_phrase(const analysis::Suite& suite) {
  std::string text = counted_noun(suite.cases.size(), "case");
  if (suite.shard) text += fmt::format(" in shard {}/{}", suite.shard->index, suite.shard->count);
  if (const analysis::BenchResult* compared = first_result(suite, true))
    text += " against " + compared->comparison->label;
  if (const std::string changes = changes_phrase(suite); !changes.empty()) text += ": " + changes;
  if (suite.scaling.size() == 1) text += fmt::format("; exponent {:.2f}", suite.scaling.front().fit.exponent);
  return text + gate_phrase(suite.gate);
}

std::string cases_for_terminal(const analysis::Suite& suite) {
  const auto style = suite.failed()         ? console::Style::red
                     : suite.gate.undecided ? console::Style::yellow
                                            : console::Style::green;
  std::string text = headline_for_terminal(suite.name, suite_phrase(suite), style, first_findings(suite));

  const SortedCases sorted = sort_cases(suite);
  const bool is_folded = suite.cases.size() > kCasesOnScreen && first_result(suite, true) != nullptr;
  const CaseList shown = first_cases(is_folded ? sorted.notable : notable_then_rest(sorted), kCasesOnScreen);
  text += grid_for_terminal(case_grid(suite, shown));
  if (const std::size_t more = suite.cases.size() - shown.size(); more > 0) {
    const bool rest_is_quiet = is_folded && shown.size() == sorted.notable.size();
    text += console::styled(console::Style::dim,
                            fmt::format("  The report has the {}{}.",
                                        counted_noun(more, shown.empty() ? "case" : "other case"),
                                        rest_is_quiet ? ", in which no change was found" : "")) +
            '\n';
  }
  if (!suite.scaling.empty()) text += '\n' + grid_for_terminal(first_exponents(suite, kCasesOnScreen));
  const analysis::BenchResult* any = first_result(suite, first_result(suite, true) != nullptr);
  return text + '\n' + (any != nullptr ? facts_for_terminal(setting_facts(*any)) : "");
}

std::string cases_for_markdown(const analysis::Suite& suite) {
  const SortedCases sorted = sort_cases(suite);
  std::string text = markdown_bullets(first_findings(suite)) + markdown_cases(suite, sorted.notable);
  if (sorted.notable.empty() && sorted.rest.size() <= kCasesOnScreen) {
    text += markdown_cases(suite, sorted.rest);
  } else if (!sorted.rest.empty()) {
    text += fmt::format("<details><summary>{}</summary>\n\n{}</details>\n\n",
                        counted_noun(sorted.rest.size(), sorted.notable.empty() ? "case" : "other case"),
                        markdown_cases(suite, sorted.rest));
  }
  return text + grid_for_markdown(first_exponents(suite, kMostMarkdownCases)) +
         markdown_bullets(case_warnings(suite));
}

}  // namespace cppbench::report
