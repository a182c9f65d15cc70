#include "analysis/bench/printed_metric.h"

#include <cmath>

#include "support/error.h"
#include "support/pattern.h"
#include "support/text.h"

namespace cppbench::analysis {
namespace {

constexpr std::size_t kOutputLinesShown = 20;
constexpr std::size_t kOutputBytesShown = 4000;

/// A comma is taken only between groups of three digits: in "1,5" it would be a decimal mark.
std::optional<double> printed_number(std::string text) {
  static const Pattern grouped(R"(^[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?$)", "a grouped number");
  if (grouped.search(text)) std::erase(text, ',');
  const std::optional<double> number = parse_number<double>(text.substr(text.starts_with('+') ? 1 : 0));
  return number && std::isfinite(*number) ? number : std::nullopt;
}

std::string shown_output(std::string_view output) {
  if (trim(output).empty()) return "It printed nothing.";
  const std::string end = last_lines(trim(output), kOutputLinesShown);
  return "The end of its output:\n" +
         printable_lines(end.substr(end.size() - std::min(end.size(), kOutputBytesShown)));
}

}  // namespace

Metric printed_metric(const project::PrintedMetric& printed) {
  const Pattern pattern(printed.pattern, "the pattern of METRIC " + printed.name);
  if (pattern.groups() == 0) {
    fail(
        "the pattern of METRIC {} needs parentheses around the number, as in \"([0-9.]+) ops\", and is "
        "\"{}\"",
        printed.name, printed.pattern);
  }
  Metric metric = metric_named(printed.name);
  metric.better = printed.higher_is_better ? Better::higher : Better::lower;
  metric.read = [pattern, printed](const device::RunResult& run) {
    const auto match = pattern.search(run.output);
    if (!match) {
      fail("METRIC {}: nothing that the program printed matches \"{}\". {}", printed.name, printed.pattern,
           shown_output(run.output));
    }
    const std::optional<double> number = printed_number(std::string(trim(match->at(1))));
    if (!number) {
      fail("METRIC {}: the first group of \"{}\" is \"{}\", which is no number such as 1234.5. {}",
           printed.name, printed.pattern, printable(match->at(1)), shown_output(run.output));
    }
    return std::optional(Reading{*number});
  };
  return metric;
}

}  // namespace cppbench::analysis
