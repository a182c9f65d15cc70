#include "analysis/counted_calls.h"

#include <algorithm>

namespace cppbench::analysis {

using symbols::FunctionId;

namespace {

/// Which contexts belong to a case's iterations, or lead to one that does. The rest is set-up.
std::vector<bool> contexts_that_matter(const recording::Counts& counts) {
  std::vector<bool> matters(counts.contexts.size(), !counts.iterations);
  for (std::size_t index = matters.size(); index-- > 0;) {
    const recording::CountedContext& counted = counts.contexts[index];
    if (counted.calls != 0) matters[index] = true;
    if (matters[index] && counted.parent != counted.kNone) matters[counted.parent] = true;
  }
  return matters;
}

}  // namespace

CountedCalls::CountedCalls(const recording::Counts& counts,
                           std::span<const std::optional<FunctionId>> identities)
    : lacks_contexts_(counts.lacks_contexts) {
  const std::vector<bool> matters = contexts_that_matter(counts);
  std::vector<ContextId> merged;
  merged.reserve(counts.contexts.size());
  for (const recording::CountedContext& counted : counts.contexts) {
    const ContextId caller = counted.parent == counted.kNone ? ContextTree::kRoot : merged[counted.parent];
    const std::optional<FunctionId>& function = identities[counted.function];
    const bool is_kept = function && matters[merged.size()];
    merged.push_back(is_kept && !counted.context_unknown ? tree_.enter(caller, *function) : caller);
    if (!is_kept) continue;
    calls_[*function] += counted.calls;
    if (counted.context_unknown) {
      placeless_.insert(*function);
    } else {
      steps_[{caller, merged.back()}] += counted.calls;
    }
  }
  for (ContextId context = 1; context < tree_.size(); ++context)
    contexts_[tree_.function(context)].push_back(context);
}

void CountedCalls::complete(CallPath& path) {
  if (lacks_contexts_) return;  // what looks like the only possibility may not be
  if (path.truncated) restore_outer_frames(path);
  if (path.truncated) return;

  std::vector<FunctionId> completed;
  ContextId context = ContextTree::kRoot;
  bool follows_counted = true;
  for (const FunctionId function : path.functions) {
    // Frames that were not counted, such as qsort's, would leave the place of the missing ones open.
    if (follows_counted && calls_.contains(function) && !tree_.find(context, function)) {
      for (const FunctionId missing : only_route(context, function).value_or(std::vector<FunctionId>{})) {
        completed.push_back(missing);
        context = *tree_.find(context, missing);
      }
    }
    completed.push_back(function);
    const std::optional<ContextId> next = tree_.find(context, function);
    follows_counted = next.has_value();
    context = next.value_or(context);
  }
  path.functions = std::move(completed);
}

void CountedCalls::restore_outer_frames(CallPath& path) const {
  const auto found = contexts_.find(path.functions.front());
  if (found == contexts_.end() || found->second.size() != 1) return;
  const std::vector<FunctionId> outer =
      functions_between(ContextTree::kRoot, tree_.parent(found->second.front()));
  path.functions.insert(path.functions.begin(), outer.begin(), outer.end());
  path.truncated = false;
}

const CountedCalls::Route& CountedCalls::only_route(ContextId from, FunctionId to) {
  // One tail call can take several inlined frames with it, such as the five with which std::thread starts. A
  // more distant match is more likely a call that the counted run did not make.
  constexpr int kLongestRoute = 8;
  const auto [route, added] = routes_.try_emplace({from, to});
  if (!added) return route->second;

  std::vector<ContextId> reached;
  for (const ContextId context : contexts_[to]) {
    ContextId above = tree_.parent(context);
    for (int length = 0; length < kLongestRoute && above != from; ++length) above = tree_.parent(above);
    if (above == from) reached.push_back(context);
  }
  if (reached.size() == 1) route->second = functions_between(from, tree_.parent(reached.front()));
  return route->second;
}

std::vector<FunctionId> CountedCalls::functions_between(ContextId ancestor, ContextId context) const {
  std::vector<FunctionId> functions;
  for (; context != ancestor; context = tree_.parent(context)) functions.push_back(tree_.function(context));
  std::reverse(functions.begin(), functions.end());
  return functions;
}

}  // namespace cppbench::analysis
