#include "report/ranks.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>
#include <vector>

#include "report/bench/grid.h"
#include "report/fit_name.h"
#include "support/console.h"
#include "support/error.h"
#include "support/json.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

constexpr std::size_t kRankRowsShown = 6;
constexpr std::size_t kRankNameColumns = 48;

Json spread_to_json(const analysis::ByRank& time, Json json = Json::object()) {
  json["min_ns"] = time.min();
  json["mean_ns"] = time.mean();
  json["max_ns"] = time.max();
  json["highest_rank"] = time.highest_rank();
  json["by_rank_ns"] = time.ns;
  return json;
}

analysis::ByRank spread_from_json(const Json& json, std::size_t ranks) {
  analysis::ByRank time{json.at("by_rank_ns")};
  if (time.ns.size() != ranks || ranks == 0) fail("a figure is not given for each rank");
  return time;
}

std::string ranks_summary(const analysis::RankProfile& ranks) {
  const std::set<std::string> hosts(ranks.hosts.begin(), ranks.hosts.end());
  return fmt::format("{} on {}. The mean rank is in MPI for {} and computes for {}; rank {} computes for {}",
                     ranks.hosts.size(), counted_noun(hosts.size(), "host"),
                     format_duration(ranks.in_mpi.mean()), format_duration(ranks.computing.mean()),
                     ranks.computing.highest_rank(), format_duration(ranks.computing.max()));
}

Grid spread_grid(const char* lead, const char* subject) {
  constexpr auto kNumber = Grid::Kind::number;
  return {.columns = {{lead, kNumber},
                      {"min", kNumber},
                      {"mean", kNumber},
                      {"max", kNumber},
                      {"in rank", kNumber},
                      {subject, Grid::Kind::code}}};
}

void add_spread_row(std::string lead, const analysis::ByRank& time, const std::string& name, Grid& grid) {
  if (grid.rows.size() == kRankRowsShown) return;
  const auto cell = [](double ns) { return ns > 0 ? format_duration(ns) : "-"; };
  grid.rows.push_back({std::move(lead), cell(time.min()), cell(time.mean()), cell(time.max()),
                       std::to_string(time.highest_rank()), fit_name(name, kRankNameColumns)});
}

Grid mpi_grid(const analysis::RankProfile& ranks) {
  Grid grid = spread_grid("of MPI", "time in MPI");
  for (const analysis::MpiCall& call : ranks.mpi_calls) {
    add_spread_row(fmt::format("{:.1f}%", 100 * call.time.sum() / ranks.in_mpi.sum()), call.time, call.name,
                   grid);
  }
  return grid;
}

Grid imbalance_grid(const analysis::Profile& profile) {
  Grid grid = spread_grid("excess", "imbalance");
  for (const analysis::Imbalance& imbalance : profile.ranks->imbalances) {
    if (!imbalance.is_beyond_noise) continue;
    add_spread_row(format_duration(imbalance.excess_ns()), imbalance.time,
                   profile.functions[imbalance.function].function.name, grid);
  }
  return grid;
}

}  // namespace

Json ranks_to_json(const analysis::Profile& profile) {
  const analysis::RankProfile& ranks = *profile.ranks;
  Json calls = Json::array();
  for (const analysis::MpiCall& call : ranks.mpi_calls)
    calls.push_back(spread_to_json(call.time, {{"name", call.name}}));
  Json imbalances = Json::array();
  for (const analysis::Imbalance& imbalance : ranks.imbalances) {
    imbalances.push_back(
        spread_to_json(imbalance.time, {{"function", imbalance.function},
                                        {"name", profile.functions[imbalance.function].function.name},
                                        {"excess_ns", imbalance.excess_ns()},
                                        {"beyond_noise", imbalance.is_beyond_noise}}));
  }
  return {{"hosts", ranks.hosts},
          {"computing", spread_to_json(ranks.computing)},
          {"in_mpi", spread_to_json(ranks.in_mpi)},
          {"mpi_calls", std::move(calls)},
          {"imbalance", std::move(imbalances)}};
}

analysis::RankProfile ranks_from_json(const Json& json, std::size_t function_count) {
  const std::size_t count = json.at("hosts").size();
  analysis::RankProfile ranks{json.at("hosts"), spread_from_json(json.at("computing"), count),
                              spread_from_json(json.at("in_mpi"), count)};
  for (const Json& call : json.at("mpi_calls"))
    ranks.mpi_calls.push_back({call.at("name"), spread_from_json(call, count)});
  for (const Json& row : json.at("imbalance")) {
    ranks.imbalances.push_back({row.at("function"), spread_from_json(row, count), row.at("beyond_noise")});
    if (ranks.imbalances.back().function >= function_count)
      fail("function {} does not exist", ranks.imbalances.back().function);
  }
  return ranks;
}

std::string ranks_for_terminal(const analysis::Profile& profile) {
  if (!profile.ranks) return "";
  std::string text = fmt::format("\n{} {}\n", console::styled(console::Style::bold, "Ranks:"),
                                 ranks_summary(*profile.ranks));
  for (const Grid& grid : {mpi_grid(*profile.ranks), imbalance_grid(profile)})
    if (!grid.rows.empty()) text += '\n' + grid_for_terminal(grid);
  return text;
}

std::string ranks_for_markdown(const analysis::Profile& profile) {
  if (!profile.ranks) return "";
  return fmt::format("Ranks: {}.\n\n", markdown_text(ranks_summary(*profile.ranks))) +
         grid_for_markdown(mpi_grid(*profile.ranks)) + grid_for_markdown(imbalance_grid(profile));
}

}  // namespace cppbench::report
