#include "report/neighbours_text.h"

#include "report/bench/grid.h"
#include "report/bench/hot_spots.h"
#include "support/json.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

constexpr std::size_t kNeighboursShown = 15;

std::string neighbour_table(const analysis::Profile& profile, const char* title,
                            const std::vector<analysis::Neighbour>& neighbours) {
  constexpr auto kNumber = Grid::Kind::number;
  Grid grid{.columns = {{profile.event_is_time ? "time" : profile.event, kNumber},
                        {"share", kNumber},
                        {"calls", kNumber},
                        {"allocations", kNumber},
                        {title, Grid::Kind::code},
                        {"where", Grid::Kind::code}}};
  for (const auto& [index, calls, total] : neighbours) {
    if (grid.rows.size() == kNeighboursShown) break;
    const symbols::Function& function = profile.functions[index].function;
    const bool is_sampled = total.samples > 0;
    grid.rows.push_back(
        {is_sampled ? cost_amount(total.weight, profile.event_is_time) : "-",
         is_sampled ? fmt::format("{:.1f}%", 100 * total.weight / profile.total) : "-",
         calls ? format_quantity(*calls) : "-",
         total.heap.allocations > 0 ? format_quantity(total.heap.allocations) : "-", function.name,
         function.file.empty() ? function.module : short_place(function.file, function.line)});
  }
  const std::size_t more = neighbours.size() - grid.rows.size();
  if (grid.rows.empty()) return "";
  return '\n' + grid_for_terminal(grid) +
         (more > 0 ? fmt::format("  and {} more; --json has all\n", more) : "");
}

Json neighbour_to_json(const analysis::Profile& profile, const analysis::Neighbour& neighbour) {
  const symbols::Function& function = profile.functions[neighbour.function].function;
  return {{"name", function.name},
          {"file", function.file},
          {"line", function.line},
          {"calls", json_number(neighbour.calls)},
          {"total", neighbour.total.samples > 0 ? Json(neighbour.total.weight) : Json()},
          {"allocations", profile.heap ? json_number(neighbour.total.heap.allocations) : Json()}};
}

}  // namespace

std::string neighbours_for_terminal(const analysis::Profile& profile, std::uint32_t function,
                                    const analysis::Neighbours& neighbours) {
  const analysis::Figures& figures = profile.functions[function].figures;
  return neighbour_table(profile, "function", {{function, figures.calls, figures.total}}).substr(1) +
         neighbour_table(profile, "reached from your", neighbours.user_callers) +
         neighbour_table(profile, "called by", neighbours.callers) +
         neighbour_table(profile, "calls", neighbours.callees);
}

Json neighbours_to_json(const analysis::Profile& profile, std::uint32_t function,
                        const analysis::Neighbours& neighbours) {
  const analysis::Figures& figures = profile.functions[function].figures;
  Json json{{"format", 1},
            {"event", profile.event},
            {"function", neighbour_to_json(profile, {function, figures.calls, figures.total})}};
  const auto add = [&](const char* key, const std::vector<analysis::Neighbour>& list) {
    json[key] = Json::array();
    for (const analysis::Neighbour& one : list) json[key].push_back(neighbour_to_json(profile, one));
  };
  add("callers", neighbours.callers);
  add("user_callers", neighbours.user_callers);
  add("callees", neighbours.callees);
  return json;
}

}  // namespace cppbench::report
