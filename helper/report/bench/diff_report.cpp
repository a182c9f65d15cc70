#include "report/bench/diff_report.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "report/bench/json_fields.h"
#include "support/console.h"
#include "support/text.h"

namespace cppbench::report {
namespace fields {

void list_fields(Fields& field, analysis::OwnCost& cost) {
  field("own", cost.own);
  field("total", cost.total);
  field("wait_ns", cost.wait_ns);
  field("calls", cost.calls);
}

void list_fields(Fields& field, analysis::FunctionChange& change) {
  field("name", change.name);
  field("file", change.file);
  field("line", change.line);
  field("before", change.before);
  field("after", change.after);
}

void list_fields(Fields& field, analysis::DiffSide& side) {
  field("label", side.label);
  field("total", side.total);
  field("samples", side.samples);
}

void list_fields(Fields& field, analysis::ProfileDiff& diff) {
  field("before", diff.before);
  field("after", diff.after);
  field("event", diff.event);
  field("event_is_time", diff.event_is_time);
  field("before_scale", diff.before_scale);
  field("time", diff.time);
  field("waits", diff.waits);
  field("calls", diff.calls);
}

}  // namespace fields

namespace {

constexpr int kDiffFormat = 1;
constexpr std::size_t kFunctionsShown = 8;
constexpr std::string_view kNoChanges = "No function's time or call count changed by more than the noise.";

std::string cost_amount(double value, bool is_time) {
  return is_time ? format_duration(value) : format_count(std::llround(value));
}

std::string source_place(const std::string& file, std::uint32_t line) {
  return file.empty() ? "" : fmt::format("{}:{}", fs::path(file).filename().string(), line);
}

template <typename Value>
Grid change_grid(std::string title, const std::vector<analysis::FunctionChange>& changes,
                 std::optional<Value> analysis::OwnCost::*member, bool is_time) {
  constexpr auto kNumber = Grid::Kind::number;
  Grid grid{.columns = {{std::move(title), kNumber},
                        {"before", kNumber},
                        {"after", kNumber},
                        {"function", Grid::Kind::code},
                        {"where", Grid::Kind::code}},
            .rows = {}};
  const auto value = [&](const auto& cost) {
    return cost ? static_cast<double>(((*cost).*member).value_or(0)) : 0;
  };
  const auto cell = [&](const auto& cost) { return cost ? cost_amount(value(cost), is_time) : "-"; };
  for (const analysis::FunctionChange& change : changes) {
    if (grid.rows.size() == kFunctionsShown) break;
    const double difference = value(change.after) - value(change.before);
    grid.rows.push_back({(difference < 0 ? "-" : "+") + cost_amount(std::abs(difference), is_time),
                         cell(change.before), cell(change.after), change.name,
                         source_place(change.file, change.line)});
  }
  return grid;
}

std::vector<Grid> change_grids(const analysis::ProfileDiff& diff) {
  using analysis::OwnCost;
  std::vector<Grid> grids{
      change_grid(diff.event_is_time ? "CPU time" : diff.event, diff.time, &OwnCost::own, diff.event_is_time),
      change_grid("blocked time", diff.waits, &OwnCost::wait_ns, true),
      change_grid("calls", diff.calls, &OwnCost::calls, false)};
  std::erase_if(grids, [](const Grid& grid) { return grid.rows.empty(); });
  return grids;
}

std::string diff_title(const analysis::ProfileDiff& diff) {
  return fmt::format("What changed most in one run, from {} to {}", diff.before.label, diff.after.label);
}

}  // namespace

std::string diff_json_text(const analysis::ProfileDiff& diff) {
  Json json{{"format", kDiffFormat}};
  json.update(fields::Fields::write(diff));
  return dump_json(json) + "\n";
}

analysis::ProfileDiff read_diff_json(const fs::path& file) {
  analysis::ProfileDiff diff;
  fields::Fields::read(read_stored_json(file, kDiffFormat), file.string() + "#", diff);
  return diff;
}

std::string diff_for_terminal(const analysis::ProfileDiff& diff) {
  std::string text = console::styled(console::Style::bold, printable(diff_title(diff))) + "\n\n";
  const std::vector<Grid> grids = change_grids(diff);
  for (const Grid& grid : grids) text += grid_for_terminal(grid) + "\n";
  return grids.empty() ? fmt::format("{}  {}\n\n", text, kNoChanges) : text;
}

std::string diff_for_markdown(const analysis::ProfileDiff& diff) {
  std::string text = fmt::format("#### {}\n\n", markdown_text(diff_title(diff)));
  const std::vector<Grid> grids = change_grids(diff);
  for (const Grid& grid : grids) text += grid_for_markdown(grid);
  return grids.empty() ? fmt::format("{}{}\n\n", text, kNoChanges) : text;
}

Grid hot_spot_grid(const analysis::Profile& profile) {
  const std::vector<analysis::OwnCost> costs = analysis::own_costs(profile);
  std::vector<std::size_t> order(costs.size());
  std::iota(order.begin(), order.end(), 0);
  std::erase_if(order, [&](std::size_t i) { return costs[i].own.value_or(0) <= 0 || profile.total <= 0; });
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return costs[a].own > costs[b].own; });
  order.resize(std::min(order.size(), kFunctionsShown));

  constexpr auto kNumber = Grid::Kind::number;
  Grid grid{.columns = {{"share", kNumber},
                        {profile.event_is_time ? "CPU time" : profile.event, kNumber},
                        {"calls", kNumber},
                        {"function", Grid::Kind::code},
                        {"where", Grid::Kind::code}},
            .rows = {}};
  for (const std::size_t i : order) {
    const symbols::Function& function = profile.functions[i].function;
    grid.rows.push_back({fmt::format("{:.1f}%", 100 * *costs[i].own / profile.total),
                         cost_amount(*costs[i].own, profile.event_is_time),
                         costs[i].calls ? format_count(*costs[i].calls) : "", function.name,
                         source_place(function.file, function.line)});
  }
  return grid;
}

}  // namespace cppbench::report
