#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <unordered_map>
#include <vector>

#include "symbols/function.h"

namespace cppbench::analysis {

using ContextId = std::uint32_t;

/// Calling contexts with recursion folded: calling a function that is already active leads back to its
/// context. The probe folds by the same rule, so counted and sampled paths meet. Parents precede children.
class ContextTree {
 public:
  static constexpr ContextId kRoot = 0;

  using Predicate = std::function<bool(symbols::FunctionId)>;

  ContextTree() = default;
  /// System code is folded only into the system frames right above it. All of a library's unnamed code is one
  /// function, and meeting it again below a callback is no recursion.
  explicit ContextTree(Predicate is_system) : is_system_(std::move(is_system)) {}

  /// The context that a call leads to, which is added if it is new.
  ContextId enter(ContextId caller, symbols::FunctionId callee) {
    const auto [step, added] = steps_.try_emplace(key(caller, callee), caller);
    if (!added) return step->second;
    ContextId& context = step->second;
    const bool stays_in_system = is_system_(callee);
    while (context != kRoot && nodes_[context].function != callee)
      context = stays_in_system && !is_system_(nodes_[context].function) ? kRoot : nodes_[context].parent;
    if (context == kRoot) {
      context = size();
      nodes_[caller].children.push_back(context);
      nodes_.push_back({caller, callee, {}});
    }
    return context;
  }

  /// The same, for a call that was entered before.
  std::optional<ContextId> find(ContextId caller, symbols::FunctionId callee) const {
    const auto step = steps_.find(key(caller, callee));
    return step == steps_.end() ? std::nullopt : std::optional(step->second);
  }

  ContextId size() const { return static_cast<ContextId>(nodes_.size()); }
  ContextId parent(ContextId context) const { return nodes_[context].parent; }
  symbols::FunctionId function(ContextId context) const { return nodes_[context].function; }
  const std::vector<ContextId>& children(ContextId context) const { return nodes_[context].children; }

 private:
  struct Node {
    ContextId parent = kRoot;
    symbols::FunctionId function = 0;
    std::vector<ContextId> children;
  };

  static std::uint64_t key(ContextId caller, symbols::FunctionId callee) {
    return std::uint64_t{caller} << 32 | callee;
  }

  Predicate is_system_ = [](symbols::FunctionId) { return false; };
  std::vector<Node> nodes_{1};
  std::unordered_map<std::uint64_t, ContextId> steps_;
};

}  // namespace cppbench::analysis
