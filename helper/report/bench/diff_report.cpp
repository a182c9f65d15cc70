#include "report/bench/diff_report.h"

#include <algorithm>
#include <cmath>

#include "report/bench/hot_spots.h"
#include "report/bench/json_fields.h"
#include "report/heap/heap_grids.h"
#include "support/console.h"
#include "support/text.h"

namespace cppbench::report {
namespace fields {

void list_fields(Fields& field, analysis::HeapCost& cost) {
  for (const analysis::HeapFigure& figure : analysis::kHeapFigures) field(figure.name, cost.*figure.member);
}

void list_fields(Fields& field, analysis::OwnCost& cost) {
  field("own", cost.own);
  field("total", cost.total);
  field("wait_ns", cost.wait_ns);
  field("calls", cost.calls);
  field("heap", cost.heap);
}

void list_fields(Fields& field, analysis::FunctionChange& change) {
  field("name", change.name);
  field("file", change.file);
  field("line", change.line);
  field("before", change.before);
  field("after", change.after);
  field.if_present("code_changed", change.code_changed);
}

void list_fields(Fields& field, analysis::DiffSide& side) {
  field("label", side.label);
  field("total", side.total);
  field("samples", side.samples);
  field("heap", side.heap);
}

void list_fields(Fields& field, analysis::ProfileDiff& diff) {
  field("before", diff.before);
  field("after", diff.after);
  field("event", diff.event);
  field("event_is_time", diff.event_is_time);
  field.if_present("outside_main", diff.outside_main);
  field.if_present("per_iteration", diff.per_iteration);
  field("before_scale", diff.before_scale);
  field("calls_compared", diff.calls_compared);
  field("time", diff.time);
  field("waits", diff.waits);
  field("calls", diff.calls);
  field.if_present("heap", diff.heap);
}

}  // namespace fields

namespace {

constexpr int kDiffFormat = 1;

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
                         short_place(change.file, change.line) + (change.code_changed ? " (changed)" : "")});
  }
  return grid;
}

Grid call_grid(const analysis::ProfileDiff& diff) {
  return change_grid("calls", diff.calls, &analysis::OwnCost::calls, false);
}

std::vector<Grid> change_grids(const analysis::ProfileDiff& diff) {
  using analysis::OwnCost;
  std::vector<Grid> grids{
      change_grid(diff.event_is_time ? "CPU time" : diff.event, diff.time, &OwnCost::own, diff.event_is_time),
      change_grid("blocked time", diff.waits, &OwnCost::wait_ns, true), heap_change_grid(diff),
      call_grid(diff)};
  const auto first_growth = [](const std::vector<analysis::FunctionChange>& changes, auto member) {
    const auto value = [&](const auto& cost) { return cost ? ((*cost).*member).value_or(0) : 0; };
    return changes.empty() ? 0 : value(changes.front().after) - value(changes.front().before);
  };
  if (diff.event_is_time &&
      first_growth(diff.waits, &OwnCost::wait_ns) > first_growth(diff.time, &OwnCost::own))
    std::swap(grids[0], grids[1]);
  std::erase_if(grids, [](const Grid& grid) { return grid.rows.empty(); });
  return grids;
}

std::string no_time_changes(const analysis::ProfileDiff& diff) {
  const bool sampled = diff.before.samples > 0 && diff.after.samples > 0;
  return sampled ? "No function's time changed by more than the noise."
                 : "Times were not compared: a side has no samples.";
}

std::string no_call_changes(const analysis::ProfileDiff& diff) {
  return diff.calls_compared ? "No call count changed."
                             : "Call counts were not compared: a side has none, or its work varies.";
}

std::string no_changes(const analysis::ProfileDiff& diff) {
  const char* heap = diff.before.heap && diff.after.heap ? " No function's use of the heap changed." : "";
  return no_time_changes(diff) + ' ' + no_call_changes(diff) + heap;
}

std::string diff_title(const analysis::ProfileDiff& diff) {
  return fmt::format("What changed most {}, from {} to {}",
                     diff.outside_main    ? "outside main()"
                     : diff.per_iteration ? "in one iteration"
                                          : "in one run",
                     diff.before.label, diff.after.label);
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

std::string diff_for_terminal(const analysis::ProfileDiff& diff, bool counts_follow) {
  std::string text = console::styled(console::Style::bold, printable(diff_title(diff))) + "\n\n";
  const std::vector<Grid> grids = change_grids(diff);
  for (const Grid& grid : grids) text += grid_for_terminal(grid) + "\n";
  return grids.empty()
             ? fmt::format("{}  {}\n\n", text, counts_follow ? no_time_changes(diff) : no_changes(diff))
             : text;
}

std::string call_changes_for_terminal(const analysis::ProfileDiff& diff) {
  return diff.calls.empty() ? fmt::format("  {}\n\n", no_call_changes(diff))
                            : grid_for_terminal(call_grid(diff)) + "\n";
}

std::string diff_for_markdown(const analysis::ProfileDiff& diff) {
  std::string text = fmt::format("#### {}\n\n", markdown_text(diff_title(diff)));
  const std::vector<Grid> grids = change_grids(diff);
  for (const Grid& grid : grids) text += grid_for_markdown(grid);
  return grids.empty() ? fmt::format("{}{}\n\n", text, no_changes(diff)) : text;
}

}  // namespace cppbench::report
