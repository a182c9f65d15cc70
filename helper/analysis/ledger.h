#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "analysis/context_tree.h"
#include "analysis/counted_calls.h"
#include "analysis/profile.h"

namespace cppbench::analysis {

/// Books samples, waits, allocations, system calls and counts to functions, edges and calling contexts.
///
/// A function's and an edge's total come from whole stacks, once a stack. A context's total is that of its
/// subtree, in which recursion is folded.
class Ledger {
 public:
  using Describe = std::function<symbols::Function(symbols::FunctionId)>;

  /// The root of the stacks that were cut short. They keep their time and get no false parent.
  static constexpr symbols::FunctionId kCutShort = ~0U;

  /// `origin_of` is asked about functions as their paths are added.
  explicit Ledger(const std::function<symbols::Origin(symbols::FunctionId)>& origin_of)
      : tree_([origin_of](symbols::FunctionId function) {
          return function != kCutShort && origin_of(function) == symbols::Origin::system;
        }) {}

  /// Charged to the path's last function, and counted in the total of every other.
  void add_cost(const CallPath& path, const Cost& cost);
  /// Charged to the path's last function.
  void add_system_calls(const CallPath& path, const std::string& name, double count);
  void add_simulated(symbols::FunctionId function, const recording::SimulatedCost& cost);
  void add_durations(symbols::FunctionId function, const CallDurations& durations);

  /// Call it last: counted contexts are matched with the paths that were added.
  /// The counts are divided by `iterations`.
  void add_counts(const CountedCalls& counted, double iterations = 1);

  /// Fills in the profile's total, functions, edges and tree.
  void write(const Describe& describe, Profile& profile) &&;

 private:
  using FunctionPair = std::pair<symbols::FunctionId, symbols::FunctionId>;

  struct FunctionAccount {
    Figures figures;
    std::optional<CallDurations> traced;
    recording::SimulatedCost simulated;
    std::uint64_t last_path = 0;
  };
  struct EdgeAccount {
    CallEdge edge;
    std::uint64_t last_path = 0;
  };

  ContextId enter(const CallPath& path);
  Figures& context_figures(ContextId context);
  EdgeAccount& edge_account(symbols::FunctionId caller, symbols::FunctionId callee);
  void for_each_function_once(const CallPath& path, const std::function<void(Figures&)>& book);
  std::vector<std::vector<ContextId>> match(const CountedCalls& counted);
  void sum_subtrees();
  void divide_calls(double iterations);
  void write_tree(const std::unordered_map<symbols::FunctionId, std::uint32_t>& indices, Profile& profile);

  ContextTree tree_;
  std::vector<Figures> contexts_;
  std::map<symbols::FunctionId, FunctionAccount> functions_;
  std::map<FunctionPair, EdgeAccount> edges_;
  std::uint64_t paths_ = 0;
};

}  // namespace cppbench::analysis
