#include "report/findings_text.h"

#include <algorithm>

#include "report/bench/grid.h"
#include "report/simulated.h"
#include "support/console.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

constexpr std::size_t kSimulatedFunctionsShown = 6;

std::string finding_title(const analysis::Profile& profile, const analysis::Finding& finding) {
  return fmt::format("{} at stake at {}, in {}", format_duration(finding.at_stake_ns),
                     short_place(finding.file, finding.line),
                     profile.functions[finding.function].function.name);
}

}  // namespace

std::string findings_for_terminal(const analysis::Profile& profile) {
  std::string text =
      profile.findings.empty() ? "" : '\n' + console::styled(console::Style::bold, "Findings") + '\n';
  int number = 0;
  for (const analysis::Finding& finding : profile.findings) {
    text += fmt::format("{:3}. {}\n     {}\n     {}\n", ++number,
                        console::styled(console::Style::yellow, printable(finding_title(profile, finding))),
                        printable(finding.evidence),
                        console::styled(console::Style::dim, printable(finding.advice)));
  }
  return text;
}

std::string findings_for_markdown(const analysis::Profile& profile) {
  std::string text;
  for (const analysis::Finding& finding : profile.findings) {
    text += fmt::format("1. **{}.** {}\n", markdown_text(finding_title(profile, finding)),
                        markdown_text(finding.evidence + ' ' + finding.advice));
  }
  return text.empty() ? text : text + '\n';
}

std::string simulation_for_terminal(const analysis::Profile& profile) {
  if (!profile.simulated) return "";
  constexpr auto kNumber = Grid::Kind::number;
  Grid grid{.columns = {{"instructions", kNumber},
                        {"L1 misses", kNumber},
                        {"LL misses", kNumber},
                        {"mispredicted", kNumber},
                        {"function", Grid::Kind::code}}};
  const auto add_row = [&](const recording::SimulatedCost& cost, const std::string& name) {
    grid.rows.push_back({format_quantity(cost.executions), format_quantity(cost.l1_misses),
                         format_quantity(cost.ll_misses), format_quantity(cost.mispredictions), name});
  };
  // A function comes first by whichever of the four it has most of.
  const recording::SimulatedCost& total = *profile.simulated;
  const auto largest_share = [&](const analysis::FunctionProfile* function) {
    const recording::SimulatedCost& own = function->simulated;
    const auto share = [&](double part, double whole) {
      return part / std::max(whole, total.executions / 1000);
    };
    return std::max({share(own.executions, total.executions), share(own.l1_misses, total.l1_misses),
                     share(own.ll_misses, total.ll_misses), share(own.mispredictions, total.mispredictions)});
  };
  std::vector<const analysis::FunctionProfile*> functions;
  for (const analysis::FunctionProfile& function : profile.functions)
    if (largest_share(&function) >= 0.01) functions.push_back(&function);
  std::ranges::stable_sort(functions, std::greater(), largest_share);
  functions.resize(std::min(functions.size(), kSimulatedFunctionsShown));
  add_row(total, "(all)");
  for (const analysis::FunctionProfile* function : functions)
    add_row(function->simulated, function->function.name);
  return fmt::format("\n{}\n{}", console::styled(console::Style::bold, simulation_label()),
                     grid_for_terminal(grid));
}

}  // namespace cppbench::report
