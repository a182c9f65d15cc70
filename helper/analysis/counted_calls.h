#pragma once

#include <map>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "analysis/context_tree.h"
#include "recording/counts.h"

namespace cppbench::analysis {

/// A stack of source-level functions.
struct CallPath {
  std::vector<symbols::FunctionId> functions;  // outermost first
  bool truncated = false;                      // its outer frames are missing
};

/// The counts pass, merged over threads and processes by function identity.
class CountedCalls {
 public:
  /// The calls from one context that lead to another, or back to an active one.
  struct Step {
    ContextId caller = 0;
    ContextId callee = 0;
    auto operator<=>(const Step&) const = default;
  };

  CountedCalls() = default;
  /// `identities` has the function of each entry of counts.functions, or nothing to take it as code without
  /// hooks.
  CountedCalls(const recording::Counts& counts,
               std::span<const std::optional<symbols::FunctionId>> identities);

  const ContextTree& tree() const { return tree_; }
  const std::map<Step, std::uint64_t>& steps() const { return steps_; }

  /// Every function that the hooks saw, with its calls.
  const std::unordered_map<symbols::FunctionId, std::uint64_t>& calls() const { return calls_; }

  /// Whether all of the function's calls are in steps(). Past the probe's limit they are not.
  bool has_all_contexts(symbols::FunctionId function) const { return !placeless_.contains(function); }

  /// Puts back the frames that a sampled path lacks, where the counted calls leave only one possibility:
  /// functions that left by a tail call, and the outer frames of a stack that was cut short.
  void complete(CallPath& path);

 private:
  using Route = std::optional<std::vector<symbols::FunctionId>>;

  void restore_outer_frames(CallPath& path) const;
  const Route& only_route(ContextId from, symbols::FunctionId to);
  std::vector<symbols::FunctionId> functions_between(ContextId ancestor, ContextId context) const;

  bool lacks_contexts_ = false;
  ContextTree tree_;
  std::map<Step, std::uint64_t> steps_;
  std::unordered_map<symbols::FunctionId, std::uint64_t> calls_;
  std::unordered_set<symbols::FunctionId> placeless_;
  std::unordered_map<symbols::FunctionId, std::vector<ContextId>> contexts_;
  std::map<std::pair<ContextId, symbols::FunctionId>, Route> routes_;
};

}  // namespace cppbench::analysis
