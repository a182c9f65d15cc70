#include "analysis/heap/heap_join.h"

#include <algorithm>
#include <tuple>

#include "symbols/code/source_line.h"

namespace cppbench::analysis {
namespace {

std::vector<HeapLine> heap_by_line(const HeapObservations& heap, symbols::Symbolizer& symbolizer,
                                   const Profile& profile) {
  std::map<std::pair<symbols::FunctionId, symbols::LocationId>, HeapCost> by_call;
  for (const HeapStack& stack : heap.stacks) by_call[{stack.charged, stack.locations.front()}] += stack.cost;
  std::unordered_map<symbols::FunctionId, std::uint32_t> indices;
  for (const FunctionProfile& function : profile.functions) indices.emplace(function.id, indices.size());

  std::map<std::tuple<std::uint32_t, std::string, std::uint32_t>, HeapCost> by_line;
  for (const auto& [call, cost] : by_call) {
    symbols::SourceLine place = symbols::line_in_function(symbolizer, call.second, call.first);
    by_line[{indices.at(call.first), std::move(place.file), place.line}] += cost;
  }
  std::multimap<double, HeapLine, std::greater<>> by_allocations;
  for (const auto& [place, cost] : by_line)
    by_allocations.insert({cost.allocations, {get<0>(place), get<1>(place), get<2>(place), cost}});
  std::vector<HeapLine> lines;
  lines.reserve(by_allocations.size());
  for (auto& [allocations, line] : by_allocations) lines.push_back(std::move(line));
  return lines;
}

void divide_heap(double iterations, Profile& profile) {
  const auto divide = [&](HeapCost& cost) {
    for (const HeapFigure& figure : kHeapFigures)
      cost.*figure.member /= figure.is_of_a_moment ? 1 : iterations;
  };
  const auto divide_both = [&](Figures& figures) {
    divide(figures.self.heap);
    divide(figures.total.heap);
  };
  for (FunctionProfile& function : profile.functions) divide_both(function.figures);
  for (TreeNode& node : profile.tree) divide_both(node.figures);
  for (CallEdge& edge : profile.edges) divide(edge.total.heap);
  for (HeapLine& line : profile.heap->lines) divide(line.cost);
  divide(profile.heap->total);
  for (recording::SizeClass& size_class : profile.heap->sizes) {
    size_class.allocations /= iterations;
    size_class.bytes /= iterations;
  }
}

}  // namespace

void book_heap(const HeapObservations& heap, const std::function<CallPath(const HeapStack&)>& path_of,
               Ledger& ledger) {
  for (const HeapStack& stack : heap.stacks) {
    CallPath path = path_of(stack);
    // The first location may also hold the library code that was inlined into the charged function.
    while (!path.functions.empty() && path.functions.back() != stack.charged) path.functions.pop_back();
    if (path.functions.empty()) path.functions.push_back(stack.charged);
    ledger.add_cost(path, {.heap = stack.cost});
  }
}

void finish_heap(const HeapObservations& heap, symbols::Symbolizer& symbolizer, Profile& profile) {
  profile.heap = heap.profile;
  for (const HeapStack& stack : heap.stacks) profile.heap->total += stack.cost;
  profile.heap->lines = heap_by_line(heap, symbolizer, profile);
  divide_heap(heap.iterations, profile);
  add_warnings(profile.quality.warnings, heap.notes);
}

}  // namespace cppbench::analysis
