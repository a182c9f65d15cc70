#pragma once

#include <stddef.h>
#include <stdint.h>

#include "probe/trace/writer.h"

#pragma GCC visibility push(hidden)
namespace cppbench::probe::hooks {

/// The reach of a function that has no frame of its own, or whose frame was not measured.
inline constexpr uint32_t kLeastReach = 1;

/// What an active call keeps of its edge. One move copies it.
struct Callee {
  uint32_t context;  // in which the function's own calls are counted
  uint32_t function_id;

  /// In the timeline pass: the trace has its entry, and is owed its exit.
  bool is_traced() const { return function_id != trace::kLeftOut; }
};

/// All that a hook needs to know about the calls of one function from one context.
struct Edge {
  uintptr_t function;  // 0: the slot is free
  uint32_t parent;
  uint32_t reach;  // its caller's stack pointer lies at least so many bytes above its own
  Callee callee;
  uint64_t* calls;  // in the counts file
};

/// One thread's calling-context tree, as a hash table in private memory over cells of the counts file. In the
/// timeline pass every edge leaves from the root, and has no cell.
class EdgeTable {
 public:
  /// Starts afresh. The cells so far stay as they are, and may still be given as parents.
  void reset();

  [[gnu::always_inline]] const Edge* find_in_first_slot(uint32_t parent, uintptr_t function) const {
    const Edge* edge = edges_ + home_of(parent, function);
    if (edge == nullptr) __builtin_unreachable();
    return __builtin_expect(edge->function == function && edge->parent == parent, true) ? edge : nullptr;
  }

  [[gnu::always_inline]] Edge* find(uint32_t parent, uintptr_t function) const {
    for (uint32_t slot = home_of(parent, function);; slot = next_slot(slot)) {
      Edge* edge = edges_ + slot;
      if (__builtin_expect(edge->function == function && edge->parent == parent, true)) return edge;
      if (edge->function == 0) return nullptr;
    }
  }

  /// Past the limit of contexts, this gives the function's edge from an unknown parent. Null: no room.
  Edge* find_or_add(uint32_t parent, uintptr_t function, trace::Writer* writer);

  void forget_replaced_functions();

 private:
  uint32_t home_of(uint32_t parent, uintptr_t function) const {
    return (static_cast<uint32_t>(function) * 0x9e3779b1 + parent * 0x7feb352d) >> shift_;
  }
  uint32_t next_slot(uint32_t slot) const { return (slot + 1) & (UINT32_MAX >> shift_); }
  size_t capacity() const { return size_t{1} << (32 - shift_); }

  bool rebuild(uint32_t shift);
  Edge* insert(const Edge& edge);
  bool add_cell(Edge& edge);

  Edge* edges_;
  uint32_t shift_;
  uint32_t size_;
  uint32_t next_cell_;  // of the block in use
};

}  // namespace cppbench::probe::hooks
#pragma GCC visibility pop
