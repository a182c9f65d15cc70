#include "report/page/packed_profile.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/profile_views.h"
#include "support/json.h"

namespace cppbench::report {
namespace {

/// Keeps more digits than the page shows, and no more.
Json packed_amount(double amount) {
  if (amount >= 1000 || amount == std::floor(amount)) return std::llround(amount);
  return std::round(amount * 1e4) / 1e4;
}

template <typename... Values>
Json packed_row(Values&&... values) {
  Json::array_t row;
  row.reserve(sizeof...(values));
  (row.emplace_back(std::forward<Values>(values)), ...);
  return row;
}

Json packed_durations(const std::optional<analysis::CallDurations>& traced) {
  if (!traced) return nullptr;
  return packed_row(traced->calls, packed_amount(traced->min_ns), packed_amount(traced->median_ns),
                    packed_amount(traced->p99_ns), packed_amount(traced->max_ns));
}

/// Null stands for nothing but zeros.
Json packed_heap(const analysis::HeapCost& cost) {
  Json amounts;
  if (cost == analysis::HeapCost{}) return amounts;
  for (const analysis::HeapFigure& figure : analysis::kHeapFigures)
    amounts.push_back(json_number(cost.*figure.member));
  return amounts;
}

Json packed_functions(const analysis::Profile& profile) {
  Json rows = Json::array();
  for (const analysis::FunctionProfile& entry : profile.functions) {
    const symbols::Function& function = entry.function;
    const analysis::Figures& figures = entry.figures;
    rows.push_back(packed_row(
        function.name, function.full_name == function.name ? Json() : Json(function.full_name), function.file,
        function.line, function.module, static_cast<int>(entry.category), json_number(figures.calls),
        figures.total.samples, packed_amount(figures.total.weight), packed_amount(figures.total.wait_ns),
        packed_durations(entry.traced), packed_heap(figures.total.heap)));
  }
  return rows;
}

Json packed_edges(const analysis::Profile& profile) {
  Json rows = Json::array();
  for (const analysis::CallEdge& edge : profile.edges)
    rows.push_back(packed_row(edge.caller, edge.callee, json_number(edge.calls), edge.total.samples,
                              packed_amount(edge.total.weight), packed_heap(edge.total.heap)));
  return rows;
}

/// By columns, since a browser parses a few long arrays much faster than many short ones.
Json packed_tree(const std::vector<analysis::TreeNode>& tree) {
  using Node = const analysis::TreeNode&;
  const auto column = [&](auto value_of) {
    Json::array_t values(tree.size());
    std::ranges::transform(tree, values.begin(), value_of);
    return values;
  };
  std::vector<std::uint32_t> depths;
  depths.reserve(tree.size());
  for (Node node : tree)
    depths.push_back(node.parent == analysis::TreeNode::kRoot ? 0 : depths[node.parent] + 1);
  return packed_row(depths, column([](Node node) { return node.function; }),
                    column([](Node node) { return static_cast<int>(node.category); }),
                    column([](Node node) { return json_number(node.figures.calls); }),
                    column([](Node node) { return node.figures.self.samples; }),
                    column([](Node node) { return packed_amount(node.figures.self.weight); }),
                    column([](Node node) { return packed_amount(node.figures.self.wait_ns); }),
                    column([](Node node) { return packed_heap(node.figures.self.heap); }));
}

}  // namespace

Json pack_profile(const analysis::Profile& profile, Json stored) {
  stored["functions"] = nullptr;
  stored["tree"] = nullptr;
  // A JavaScript number cannot hold every address.
  for (Json& total : stored.at("generated").at("by_guest_address"))
    total["guest_address"] = fmt::format("{:#x}", total.at("guest_address").get<std::uint64_t>());
  const std::vector<analysis::TreeNode> folded = analysis::fold_internals(profile).tree;
  // The members exist before they are filled, since an ordered object copies them all when it grows.
  Json packed = {{"facts", {}}, {"functions", {}}, {"edges", {}}, {"tree", {}}, {"folded_tree", {}}};
  packed["facts"] = std::move(stored);
  packed["functions"] = packed_functions(profile);
  packed["edges"] = packed_edges(profile);
  packed["tree"] = packed_tree(profile.tree);
  packed["folded_tree"] = folded.size() < profile.tree.size() ? packed_tree(folded) : Json();
  return packed;
}

}  // namespace cppbench::report
