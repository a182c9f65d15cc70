#include "probe/hooks/edge_table.h"

#include "probe/common/memory.h"
#include "probe/hooks/blocked_signals.h"
#include "probe/hooks/counts_file.h"
#include "probe/hooks/functions.h"

namespace cppbench::probe::hooks {
namespace {

using format::counts::kUnknownParent;

/// A second probe costs a mispredicted branch, which is as much as the rest of the hook.
constexpr size_t kSlotsForEachEdge = 4;
constexpr uint32_t kFirstShift = 32 - 7;

Edge no_edges[2];

/// The context at or above `parent` that is this function, or 0.
uint32_t active_ancestor(uint32_t parent, uint32_t function_id) {
  while (parent >= format::counts::kHeaderCells) {
    const format::counts::Context& context = cell_at(parent).context;
    if (context.function == function_id) return parent;
    parent = context.parent;
  }
  return 0;
}

}  // namespace

void EdgeTable::reset() {
  edges_ = no_edges;
  shift_ = 31;
  size_ = 0;
  next_cell_ = 0;
}

Edge* EdgeTable::find_or_add(uint32_t parent, uintptr_t function, trace::Writer* writer) {
  if (Edge* edge = find(parent, function)) return edge;
  if (writer == nullptr && parent != kUnknownParent && !admit_context())
    return find_or_add(kUnknownParent, function, nullptr);

  const uint32_t* id = function_id(function, writer);
  if (id == nullptr) return nullptr;
  if ((size_ + 1) * kSlotsForEachEdge > capacity() && !rebuild(edges_ == no_edges ? kFirstShift : shift_ - 1))
    return nullptr;
  Edge edge{function, parent, kLeastReach, {parent, *id}, nullptr};
  return writer != nullptr || add_cell(edge) ? insert(edge) : nullptr;
}

void EdgeTable::forget_replaced_functions() {
  if (edges_ != no_edges && !rebuild(shift_)) reset();
}

bool EdgeTable::rebuild(uint32_t shift) {
  const BlockedSignals blocked;
  auto* fresh = static_cast<Edge*>(map_memory(sizeof(Edge) << (32 - shift)));
  if (fresh == nullptr) return false;
  Edge* const old = edges_;
  const size_t old_capacity = capacity();
  edges_ = fresh;
  shift_ = shift;
  size_ = 0;
  for (const Edge* edge = old; edge != old + old_capacity; ++edge) {
    const uint32_t* id = edge->function != 0 ? known_function_id(edge->function) : nullptr;
    if (id != nullptr && *id == edge->callee.function_id) insert(*edge);
  }
  if (old != no_edges) unmap(old, old_capacity * sizeof(Edge));
  return true;
}

Edge* EdgeTable::insert(const Edge& edge) {
  uint32_t slot = home_of(edge.parent, edge.function);
  while (edges_[slot].function != 0) slot = next_slot(slot);
  ++size_;
  // The key comes last, since a handler may jump out of this.
  Edge& place = edges_[slot];
  place = {0, edge.parent, edge.reach, edge.callee, edge.calls};
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  place.function = edge.function;
  return &place;
}

bool EdgeTable::add_cell(Edge& edge) {
  uint32_t index = 0;
  do {
    if (next_cell_ % kBlockCells == 0) next_cell_ = allocate_cells(kBlockCells);
    if (next_cell_ == 0) return false;
    index = next_cell_++;
    // After a fork that ran no handlers, two processes believe that they own this block.
  } while (__atomic_exchange_n(&cell_at(index).context.claimed, 1, __ATOMIC_RELAXED) != 0);
  const uint32_t ancestor = active_ancestor(edge.parent, edge.callee.function_id);
  Cell& cell = cell_at(index);
  cell.context.parent = edge.parent;
  cell.context.function = edge.callee.function_id;
  publish(cell, format::counts::Kind::context);
  edge.calls = cell.context.calls;
  if (edge.parent != kUnknownParent) edge.callee.context = ancestor != 0 ? ancestor : index;
  return true;
}

}  // namespace cppbench::probe::hooks
