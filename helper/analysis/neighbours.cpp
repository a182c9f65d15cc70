#include "analysis/neighbours.h"

#include <algorithm>
#include <tuple>

#include "analysis/heap/allocator_names.h"

namespace cppbench::analysis {
namespace {

std::vector<Neighbour> user_callers_of(const Profile& profile, std::uint32_t function) {
  std::map<std::uint32_t, Neighbour> callers;
  std::vector<std::optional<std::uint32_t>> user_above(profile.tree.size());
  for (std::size_t index = 0; index < profile.tree.size(); ++index) {
    const TreeNode& node = profile.tree[index];
    const auto above = node.parent == TreeNode::kRoot ? std::nullopt : user_above[node.parent];
    user_above[index] = node.category == Category::user ? node.function : above;
    if (node.function != function || !above) continue;
    Neighbour& caller = callers.try_emplace(*above, Neighbour{*above, 0}).first->second;
    caller.total += node.figures.total;
    caller.calls = caller.calls && node.figures.calls ? std::optional(*caller.calls + *node.figures.calls)
                                                      : std::nullopt;
  }
  // Allocations are charged to the user's function, where they are exact, and not to the allocator below it.
  if (hands_out_memory(profile.functions[function].function.name)) {
    for (std::uint32_t index = 0; index < profile.functions.size(); ++index) {
      const HeapCost& own = profile.functions[index].figures.self.heap;
      if (own.allocations > 0 && profile.functions[index].category == Category::user)
        callers.try_emplace(index, Neighbour{index}).first->second.total.heap = own;
    }
  }
  std::vector<Neighbour> list;
  list.reserve(callers.size());
  for (const auto& [index, caller] : callers) list.push_back(caller);
  return list;
}

}  // namespace

Neighbours neighbours_of(const Profile& profile, std::uint32_t function) {
  Neighbours found;
  for (const CallEdge& edge : profile.edges) {
    if (edge.callee == function) found.callers.push_back({edge.caller, edge.calls, edge.total});
    if (edge.caller == function) found.callees.push_back({edge.callee, edge.calls, edge.total});
  }
  const auto is_users = [&](const Neighbour& one) {
    return profile.functions[one.function].category == Category::user;
  };
  if (!std::ranges::all_of(found.callers, is_users) ||
      hands_out_memory(profile.functions[function].function.name))
    found.user_callers = user_callers_of(profile, function);
  for (auto* list : {&found.callers, &found.user_callers, &found.callees}) {
    std::ranges::stable_sort(*list, std::greater(), [](const Neighbour& one) {
      return std::tuple(one.total.weight, one.total.heap.allocations, one.calls.value_or(0));
    });
  }
  return found;
}

}  // namespace cppbench::analysis
