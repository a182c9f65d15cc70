#include "report/bench/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/bench/bench_json.h"
#include "report/bench/phrases.h"
#include "support/console.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

constexpr std::size_t kHistogramBins = 40;
constexpr std::size_t kFewestForHistogram = 10;

using HistogramRange = std::pair<double, double>;

std::string labelled_line(std::string_view label, std::string_view text) {
  return fmt::format("  {}  {}\n", console::styled(console::Style::dim, fmt::format("{:<11}", label)), text);
}

// A few very slow runs would squeeze all the others into one bin.
HistogramRange histogram_range(const analysis::RunSummary& summary) {
  return {summary.min_ns, std::min(summary.max_ns, 2 * summary.p90_ns - summary.min_ns)};
}

std::string histogram_line(std::string_view label, const analysis::SideResult& side, HistogramRange range) {
  constexpr std::array kBars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto [low, high] = range;
  std::array<std::size_t, kHistogramBins> bins{};
  std::size_t beyond = 0;
  for (const double sample : side.samples_ns()) {
    const double position = (sample - low) / (high - low);
    ++(position > 1 ? beyond : bins.at(std::min<std::size_t>(position * kHistogramBins, kHistogramBins - 1)));
  }
  const std::size_t tallest = std::max<std::size_t>(*std::max_element(bins.begin(), bins.end()), 1);
  std::string bars;
  for (const std::size_t count : bins) bars += kBars.at((count * (kBars.size() - 1) + tallest - 1) / tallest);
  return labelled_line(label, console::styled(console::Style::cyan, bars) +
                                  (beyond > 0 ? fmt::format("  and {} slower", beyond) : ""));
}

std::string histogram_axis(HistogramRange range) {
  const std::string low = "└ " + format_duration(range.first);
  const std::string high = format_duration(range.second) + " ┘";
  return labelled_line("", fmt::format("{:<{}}{:>{}}", low, kHistogramBins / 2, high, kHistogramBins / 2)) +
         "\n";
}

std::string histogram_lines(const analysis::BenchResult& result) {
  HistogramRange range = histogram_range(result.candidate.summary);
  if (result.comparison) {
    const HistogramRange other = histogram_range(result.comparison->baseline.summary);
    range = {std::min(range.first, other.first), std::max(range.second, other.second)};
  }
  if (result.candidate.summary.runs < kFewestForHistogram || range.second <= range.first) return "";
  if (!result.comparison) return histogram_line("spread", result.candidate, range) + histogram_axis(range);
  return histogram_line("baseline", result.comparison->baseline, range) +
         histogram_line("candidate", result.candidate, range) + histogram_axis(range);
}

console::Style headline_style(const analysis::BenchResult& result) {
  if (result.gate.status == analysis::GateStatus::failed) return console::Style::red;
  if (!result.comparison)
    return result.candidate.summary.stable ? console::Style::green : console::Style::yellow;
  const analysis::Verdict verdict = result.comparison->time().verdict;
  const bool good = verdict == analysis::Verdict::same || verdict == analysis::Verdict::faster;
  return good && !result.gate.undecided ? console::Style::green : console::Style::yellow;
}

std::string xml_escaped(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string(1, c);
  }
  return escaped;
}

std::string ctest_number(std::string_view name, std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return "";
  return fmt::format("<CTestMeasurement type=\"numeric/double\" name=\"{}\">{}</CTestMeasurement>\n",
                     xml_escaped(name), *value);
}

}  // namespace

std::string headline_for_terminal(const std::string& name, const std::string& result, console::Style style,
                                  const Warnings& findings) {
  std::string text = fmt::format("{}: {}\n", console::styled(console::Style::bold, printable(name)),
                                 console::styled(style, printable(result)));
  for (const Warning& finding : findings) text += printable_lines(finding.text) + "\n";
  return text + "\n";
}

std::string facts_for_terminal(const std::vector<LabelledFact>& facts) {
  std::string text;
  for (const LabelledFact& fact : facts) text += labelled_line(printable(fact.label), printable(fact.text));
  return text + "\n";
}

std::string bench_for_terminal(const analysis::BenchResult& result) {
  std::string text = headline_for_terminal(result.name, headline_phrase(result), headline_style(result),
                                           result.gate.findings);
  if (result.comparison) text += grid_for_terminal(comparison_grid(result)) + "\n";
  return text + histogram_lines(result) + facts_for_terminal(statistics_facts(result)) +
         facts_for_terminal(setting_facts(result));
}

std::string bench_for_ctest(const analysis::BenchResult& result) {
  const analysis::RunSummary& summary = result.candidate.summary;
  std::string text = ctest_number("median_ns", summary.median_ns) +
                     ctest_number("ci_low_ns", summary.ci_low_ns) +
                     ctest_number("ci_high_ns", summary.ci_high_ns) + ctest_number("runs", summary.runs) +
                     ctest_number("max_rss_bytes", result.candidate.typical(analysis::kPeakMemory));
  for (const analysis::MetricValues& entry : std::span(result.candidate.metrics).subspan(1))
    if (entry.metric.reach >= analysis::Reach::compared)
      text += ctest_number(entry.metric.name, entry.typical);
  if (const auto& comparison = result.comparison) {
    text += ctest_number("baseline_median_ns", comparison->baseline.summary.median_ns) +
            ctest_number("ratio", comparison->time().ratio) +
            ctest_number("ratio_ci_low", comparison->time().ci_low) +
            ctest_number("ratio_ci_high", comparison->time().ci_high);
    text += fmt::format("<CTestMeasurement type=\"text/string\" name=\"verdict\">{}</CTestMeasurement>\n",
                        verdict_name(comparison->time().verdict));
  }
  return text;
}

std::string gate_for_ctest(const analysis::GateResult& gate) {
  if (!gate.undecided_cause) return "";
  // CTest keeps only the start of a passed test's output, also for JUnit, unless it finds the first word.
  return fmt::format(
      "CTEST_FULL_OUTPUT <CTestLabel>undecided</CTestLabel><CTestDetails>Undecided: {}</CTestDetails>\n",
      xml_escaped(*gate.undecided_cause));
}

std::string attachments_for_ctest(const std::vector<fs::path>& files) {
  std::string text;
  for (const fs::path& file : files) {
    text += fmt::format("<CTestMeasurementFile type=\"file\" name=\"{}\">{}</CTestMeasurementFile>\n",
                        file.filename().string(), xml_escaped(file.string()));
  }
  return text;
}

}  // namespace cppbench::report
