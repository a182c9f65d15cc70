#include "analysis/profile_views.h"

#include <algorithm>

namespace cppbench::analysis {
namespace {

bool is_library(Category category) {
  return category == Category::std_direct || category == Category::std_internal ||
         category == Category::system;
}

// Whether the node belongs to `parent`, the nearest frame above it that is shown.
bool is_internal(const TreeNode& node, std::uint32_t parent, const std::vector<TreeNode>& shown) {
  if (!is_library(node.category) || parent == TreeNode::kRoot || !is_library(shown[parent].category))
    return false;
  // A stripped program is system code from its root on. No call entered it, and its frames are all there is.
  const std::uint32_t caller = shown[parent].parent;
  return node.category == Category::std_internal ||
         (caller != TreeNode::kRoot && !is_library(shown[caller].category));
}

void add_figures(Figures& sum, const Figures& part) {
  sum.calls = sum.calls && part.calls ? std::optional(*sum.calls + *part.calls) : std::nullopt;
  sum.total += part.total;
}

std::vector<TreeNode> depth_first_by_weight(const std::vector<TreeNode>& nodes) {
  std::vector<std::vector<std::uint32_t>> children(nodes.size() + 1);
  const auto children_of = [&](std::uint32_t node) -> auto& {
    return node == TreeNode::kRoot ? children.back() : children[node];
  };
  for (std::uint32_t node = 0; node < nodes.size(); ++node) children_of(nodes[node].parent).push_back(node);

  std::vector<TreeNode> ordered;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> pending;  // with the parent's new index
  const auto push_children = [&](std::uint32_t node, std::uint32_t new_index) {
    auto& list = children_of(node);
    std::stable_sort(list.begin(), list.end(), [&](auto a, auto b) {
      return nodes[a].figures.total.weight > nodes[b].figures.total.weight;
    });
    for (auto child = list.rbegin(); child != list.rend(); ++child) pending.emplace_back(*child, new_index);
  };
  push_children(TreeNode::kRoot, TreeNode::kRoot);
  while (!pending.empty()) {
    const auto [node, parent] = pending.back();
    pending.pop_back();
    push_children(node, static_cast<std::uint32_t>(ordered.size()));
    ordered.emplace_back(nodes[node]).parent = parent;
  }
  return ordered;
}

std::vector<GeneratedTotal> sum_generated(const Profile& profile, bool by_guest_address) {
  std::map<std::pair<std::string, std::optional<std::uint64_t>>, GeneratedTotal> totals;
  for (const FunctionProfile& entry : profile.functions) {
    const auto guest_address = by_guest_address ? entry.function.guest_address : std::nullopt;
    if (by_guest_address ? !guest_address : entry.function.domain.empty()) continue;
    GeneratedTotal& total = totals[{entry.function.domain, guest_address}];
    total = {entry.function.domain, guest_address, total.samples + entry.figures.self.samples,
             total.self + entry.figures.self.weight};
  }
  std::vector<GeneratedTotal> sorted;
  sorted.reserve(totals.size());
  for (const auto& [key, total] : totals) sorted.push_back(total);
  std::stable_sort(sorted.begin(), sorted.end(), [](auto& a, auto& b) { return a.self > b.self; });
  return sorted;
}

}  // namespace

Profile fold_internals(const Profile& profile) {
  Profile folded = profile;
  for (FunctionProfile& function : folded.functions) function.figures.self = {};

  std::vector<TreeNode> nodes;
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> by_parent_and_function;
  std::vector<std::uint32_t> host(profile.tree.size());  // the node that each one's self weight goes to
  for (std::size_t i = 0; i < profile.tree.size(); ++i) {
    const TreeNode& node = profile.tree[i];
    const std::uint32_t parent = node.parent == TreeNode::kRoot ? TreeNode::kRoot : host[node.parent];
    if (is_internal(node, parent, nodes)) {
      host[i] = parent;
    } else if (const auto [found, added] =
                   by_parent_and_function.try_emplace({parent, node.function}, nodes.size());
               added) {
      host[i] = found->second;
      TreeNode& copy = nodes.emplace_back(node);
      copy.parent = parent;
      copy.figures.self = {};
    } else {
      host[i] = found->second;
      add_figures(nodes[host[i]].figures, node.figures);
    }
    nodes[host[i]].figures.self += node.figures.self;
    folded.functions[nodes[host[i]].function].figures.self += node.figures.self;
  }
  folded.tree = depth_first_by_weight(nodes);
  return folded;
}

std::vector<HotContext> hot_contexts(const Profile& profile, double least_share, std::size_t most) {
  constexpr double kNearlyAll = 0.97;
  const std::vector<TreeNode>& tree = profile.tree;
  // The heaviest child follows its parent at once.
  const auto hands_on = [&](std::size_t node) {
    return node + 1 < tree.size() && tree[node + 1].parent == node &&
           tree[node + 1].figures.total.weight >= kNearlyAll * tree[node].figures.total.weight;
  };
  const auto is_link = [&](std::uint32_t node) {
    const std::uint32_t parent = tree[node].parent;
    return parent != TreeNode::kRoot && tree[parent].parent != TreeNode::kRoot && node == parent + 1 &&
           hands_on(parent) && hands_on(node);
  };

  std::vector<HotContext> hot;
  for (std::uint32_t node = 0; node < tree.size(); ++node) {
    if (tree[node].figures.total.weight <= least_share * profile.total || is_link(node)) continue;
    std::uint32_t under = tree[node].parent;
    while (under != TreeNode::kRoot && is_link(under)) under = tree[under].parent;
    hot.push_back({node, under});
  }
  // An ancestor is at least as heavy and comes first, so the heaviest still form a tree.
  std::stable_sort(hot.begin(), hot.end(), [&](auto& a, auto& b) {
    return tree[a.node].figures.total.weight > tree[b.node].figures.total.weight;
  });
  hot.resize(std::min(hot.size(), most));
  std::sort(hot.begin(), hot.end(), [](auto& a, auto& b) { return a.node < b.node; });
  return hot;
}

std::vector<GeneratedTotal> generated_by_domain(const Profile& profile) {
  return sum_generated(profile, false);
}

std::vector<GeneratedTotal> generated_by_guest_address(const Profile& profile) {
  return sum_generated(profile, true);
}

}  // namespace cppbench::analysis
