#include "report/bench/hot_spots.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "analysis/profile_diff.h"
#include "support/text.h"

namespace cppbench::report {

std::string cost_amount(double value, bool is_time) {
  return is_time ? format_duration(value) : format_quantity(value);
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
                         costs[i].calls ? format_quantity(*costs[i].calls) : "", function.name,
                         short_place(function.file, function.line)});
  }
  return grid;
}

}  // namespace cppbench::report
