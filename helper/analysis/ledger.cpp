#include "analysis/ledger.h"

#include <algorithm>
#include <tuple>

namespace cppbench::analysis {

using symbols::FunctionId;

namespace {

Category category_of(symbols::Origin origin, bool called_by_user) {
  switch (origin) {
    case symbols::Origin::user:
      return Category::user;
    case symbols::Origin::standard_library:
      return called_by_user ? Category::std_direct : Category::std_internal;
    case symbols::Origin::harness:
      return Category::runtime;
    case symbols::Origin::generated:
      return Category::generated;
    case symbols::Origin::system:
      break;
  }
  return Category::system;
}

}  // namespace

void Ledger::add_cost(const CallPath& path, const Cost& cost) {
  context_figures(enter(path)).self += cost;
  functions_[path.functions.back()].figures.self += cost;
  for_each_function_once(path, [&](Figures& figures) { figures.total += cost; });
  for (std::size_t i = 1; i < path.functions.size(); ++i) {
    EdgeAccount& account = edge_account(path.functions[i - 1], path.functions[i]);
    if (std::exchange(account.last_path, paths_) != paths_) account.edge.total += cost;
  }
}

void Ledger::add_system_calls(const CallPath& path, const std::string& name, double count) {
  context_figures(enter(path)).syscalls[name] += count;
  functions_[path.functions.back()].figures.syscalls[name] += count;
  for_each_function_once(path, [](Figures&) {});
}

void Ledger::add_simulated(FunctionId function, const recording::SimulatedCost& cost) {
  functions_[function].simulated += cost;
}

void Ledger::add_durations(FunctionId function, const CallDurations& durations) {
  functions_[function].traced = durations;
}

void Ledger::add_counts(const CountedCalls& counted, double iterations) {
  for (const auto& [function, calls] : counted.calls())
    functions_[function].figures.calls = static_cast<double>(calls);

  const std::vector<std::vector<ContextId>> matches = match(counted);
  for (const auto& [step, calls] : counted.steps()) {
    const FunctionId callee = counted.tree().function(step.callee);
    if (!counted.has_all_contexts(callee)) continue;
    const std::vector<ContextId>& contexts = matches[step.callee];
    // Code without hooks can give one counted context several sampled ones. Its calls cannot be split.
    if (contexts.size() == 1) {
      std::optional<double>& booked = context_figures(contexts.front()).calls;
      booked = booked.value_or(0) + static_cast<double>(calls);
    }
    const bool recursive = counted.tree().parent(step.callee) != step.caller;
    const ContextId caller = recursive ? matches[step.caller].front() : tree_.parent(contexts.front());
    const bool one_caller =
        recursive || std::all_of(contexts.begin(), contexts.end(), [&](ContextId context) {
          return tree_.function(tree_.parent(context)) == tree_.function(caller);
        });
    if (caller == ContextTree::kRoot || !one_caller) continue;
    std::optional<double>& booked = edge_account(tree_.function(caller), callee).edge.calls;
    booked = booked.value_or(0) + static_cast<double>(calls);
  }
  divide_calls(iterations);
}

// Whole counts are added up first and divided once, so that 3 calls in each iteration come out as exactly 3.
void Ledger::divide_calls(double iterations) {
  const auto divide = [&](std::optional<double>& calls) {
    if (calls) *calls /= iterations;
  };
  for (Figures& figures : contexts_) divide(figures.calls);
  for (auto& [function, account] : functions_) divide(account.figures.calls);
  for (auto& [pair, account] : edges_) divide(account.edge.calls);
}

// For each counted context, our contexts that stand for it. One that no path reached is added.
std::vector<std::vector<ContextId>> Ledger::match(const CountedCalls& counted) {
  const ContextTree& counted_tree = counted.tree();
  std::vector<std::vector<ContextId>> matches(counted_tree.size());
  matches[ContextTree::kRoot] = {ContextTree::kRoot};
  std::vector<std::optional<ContextId>> nearest(tree_.size());  // nothing: the path left the counted tree
  nearest[ContextTree::kRoot] = ContextTree::kRoot;

  for (ContextId context = 1; context < tree_.size(); ++context) {
    const std::optional<ContextId> above = nearest[tree_.parent(context)];
    const FunctionId function = tree_.function(context);
    if (!above || function == kCutShort) continue;
    nearest[context] = counted_tree.find(*above, function);
    if (nearest[context]) {
      matches[*nearest[context]].push_back(context);
    } else {
      nearest[context] = above;
    }
  }
  for (ContextId context = 1; context < counted_tree.size(); ++context) {
    if (!matches[context].empty()) continue;
    const ContextId parent = matches[counted_tree.parent(context)].front();
    matches[context] = {tree_.enter(parent, counted_tree.function(context))};
  }
  return matches;
}

void Ledger::write(const Describe& describe, Profile& profile) && {
  sum_subtrees();
  profile.total = contexts_[ContextTree::kRoot].total.weight;

  for (auto& [id, account] : functions_) {
    symbols::Function function = id == kCutShort ? symbols::Function{"[stack cut short]"} : describe(id);
    const Category category = category_of(function.origin, false);
    profile.functions.push_back({.id = id,
                                 .function = std::move(function),
                                 .category = category,
                                 .figures = std::move(account.figures),
                                 .traced = account.traced,
                                 .simulated = account.simulated});
  }
  std::stable_sort(profile.functions.begin(), profile.functions.end(), [](const auto& a, const auto& b) {
    return std::tie(a.figures.self.weight, a.figures.total.weight, a.figures.calls) >
           std::tie(b.figures.self.weight, b.figures.total.weight, b.figures.calls);
  });
  std::unordered_map<FunctionId, std::uint32_t> indices;
  for (const FunctionProfile& function : profile.functions) indices.emplace(function.id, indices.size());

  for (auto& [pair, account] : edges_) {
    account.edge.caller = indices.at(pair.first);
    account.edge.callee = indices.at(pair.second);
    profile.edges.push_back(account.edge);
  }
  write_tree(indices, profile);
}

void Ledger::sum_subtrees() {
  contexts_.resize(tree_.size());
  for (ContextId context = tree_.size() - 1; context != ContextTree::kRoot; --context) {
    Figures& figures = contexts_[context];
    contexts_[tree_.parent(context)].total += figures.total += figures.self;
  }
}

void Ledger::write_tree(const std::unordered_map<FunctionId, std::uint32_t>& indices, Profile& profile) {
  std::vector<std::pair<ContextId, std::uint32_t>> pending;  // with the index of the parent's node
  const auto push_children = [&](ContextId context, std::uint32_t node) {
    std::vector<ContextId> children = tree_.children(context);
    std::sort(children.begin(), children.end(), [&](ContextId a, ContextId b) {
      return std::tie(contexts_[a].total.weight, contexts_[a].total.wait_ns, contexts_[a].calls, b) <
             std::tie(contexts_[b].total.weight, contexts_[b].total.wait_ns, contexts_[b].calls, a);
    });
    for (const ContextId child : children) pending.emplace_back(child, node);
  };

  push_children(ContextTree::kRoot, TreeNode::kRoot);
  while (!pending.empty()) {
    const auto [context, parent] = pending.back();
    pending.pop_back();
    const std::uint32_t index = indices.at(tree_.function(context));
    FunctionProfile& function = profile.functions[index];
    const bool called_by_user = parent != TreeNode::kRoot && profile.tree[parent].category == Category::user;
    const Category category = category_of(function.function.origin, called_by_user);
    if (category == Category::std_direct) function.category = category;
    push_children(context, static_cast<std::uint32_t>(profile.tree.size()));
    profile.tree.push_back({parent, index, category, std::move(contexts_[context])});
  }
}

ContextId Ledger::enter(const CallPath& path) {
  ContextId context = path.truncated ? tree_.enter(ContextTree::kRoot, kCutShort) : ContextTree::kRoot;
  for (const FunctionId function : path.functions) context = tree_.enter(context, function);
  return context;
}

Figures& Ledger::context_figures(ContextId context) {
  contexts_.resize(tree_.size());
  return contexts_[context];
}

Ledger::EdgeAccount& Ledger::edge_account(FunctionId caller, FunctionId callee) {
  return edges_[{caller, callee}];
}

void Ledger::for_each_function_once(const CallPath& path, const std::function<void(Figures&)>& book) {
  ++paths_;
  if (path.truncated) book(functions_[kCutShort].figures);
  for (const FunctionId function : path.functions) {
    FunctionAccount& account = functions_[function];
    if (std::exchange(account.last_path, paths_) != paths_) book(account.figures);
  }
}

}  // namespace cppbench::analysis
