#include "analysis/balance.h"

#include <cmath>

namespace cppbench::analysis {

std::uint64_t count_balance_breaches(const Profile& profile) {
  const double rounding = 1e-9 * profile.total;
  std::uint64_t breaches = 0;
  const auto expect_equal = [&](double a, double b) { breaches += std::abs(a - b) > rounding ? 1 : 0; };
  const auto expect_at_most = [&](double a, double b) { breaches += a > b + rounding ? 1 : 0; };

  std::vector<double> children_total(profile.tree.size());
  std::vector<double> self_in_tree(profile.functions.size());
  double roots_total = 0;
  for (const TreeNode& node : profile.tree) {
    (node.parent == TreeNode::kRoot ? roots_total : children_total[node.parent]) += node.figures.total.weight;
    self_in_tree[node.function] += node.figures.self.weight;
  }
  expect_equal(roots_total, profile.total);
  for (std::size_t i = 0; i < profile.tree.size(); ++i)
    expect_equal(profile.tree[i].figures.self.weight + children_total[i],
                 profile.tree[i].figures.total.weight);

  double self_total = 0;
  for (std::size_t i = 0; i < profile.functions.size(); ++i) {
    const Figures& figures = profile.functions[i].figures;
    self_total += figures.self.weight;
    expect_equal(figures.self.weight, self_in_tree[i]);
    expect_at_most(figures.self.weight, figures.total.weight);
    expect_at_most(figures.total.weight, profile.total);
  }
  expect_equal(self_total, profile.total);

  for (const CallEdge& edge : profile.edges) {
    expect_at_most(edge.total.weight, profile.functions[edge.caller].figures.total.weight);
    expect_at_most(edge.total.weight, profile.functions[edge.callee].figures.total.weight);
  }
  return breaches;
}

}  // namespace cppbench::analysis
