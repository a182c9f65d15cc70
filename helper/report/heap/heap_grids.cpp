#include "report/heap/heap_grids.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "report/bench/hot_spots.h"
#include "support/text.h"

namespace cppbench::report {

std::string heap_summary(const analysis::Profile& profile) {
  const analysis::HeapCost& total = profile.heap->total;
  const char* scope = profile.per_iteration      ? "an iteration"
                      : profile.heap->in_regions ? "the measured part"
                                                 : "a run";
  if (total.allocations == 0) return fmt::format("no allocations in {}", scope);
  return fmt::format("{} allocation{} of {} in {}; peak {}; {} leaked", format_quantity(total.allocations),
                     total.allocations == 1 ? "" : "s", format_bytes(total.allocated_bytes), scope,
                     format_bytes(total.peak_bytes),
                     total.leaked_bytes > 0 ? format_bytes(total.leaked_bytes) : "nothing");
}

std::string resident_memory_summary(const analysis::HeapProfile& heap) {
  if (!heap.resident_peak_bytes || heap.in_regions) return "";
  const double rest = *heap.resident_peak_bytes - heap.total.peak_bytes - heap.total.mapped_bytes;
  const std::string known =
      fmt::format("Resident memory peaked at {}: heap {}, mmap {}", format_bytes(*heap.resident_peak_bytes),
                  format_bytes(heap.total.peak_bytes), format_bytes(heap.total.mapped_bytes));
  return rest >= 0 ? fmt::format("{}, and {} of code, stacks and overhead", known, format_bytes(rest))
                   : fmt::format("{}, less {} untouched or not held at once", known, format_bytes(-rest));
}

std::string heaviest_place(const analysis::HeapProfile& heap, std::uint32_t function,
                           const analysis::HeapFigure& figure) {
  const analysis::HeapLine* heaviest = nullptr;
  for (const analysis::HeapLine& line : heap.lines) {
    if (line.function == function &&
        line.cost.*figure.member > (heaviest ? heaviest->cost.*figure.member : 0))
      heaviest = &line;
  }
  return heaviest != nullptr ? short_place(heaviest->file, heaviest->line) : "";
}

std::string allocating_stacks_text(const analysis::Profile& profile) {
  constexpr std::size_t kMostStacks = 5;
  constexpr std::size_t kMostCallers = 12;
  std::multimap<double, const analysis::TreeNode*, std::greater<>> by_allocations;
  for (const analysis::TreeNode& node : profile.tree) {
    if (node.figures.self.heap.allocations > 0)
      by_allocations.emplace(node.figures.self.heap.allocations, &node);
  }
  std::string text;
  std::size_t stacks = 0;
  for (auto [allocations, node] : by_allocations) {
    if (stacks++ == kMostStacks)
      return text +
             fmt::format("  and {}\n", counted_noun(by_allocations.size() - kMostStacks, "more stack"));
    text += fmt::format("  {} of {} in {}  {}\n", format_quantity(allocations),
                        format_bytes(node->figures.self.heap.allocated_bytes),
                        profile.functions[node->function].function.name,
                        heaviest_place(*profile.heap, node->function, analysis::kAllocations));
    for (std::size_t callers = 0; node->parent != analysis::TreeNode::kRoot && callers < kMostCallers;
         ++callers) {
      node = &profile.tree[node->parent];
      const symbols::Function& caller = profile.functions[node->function].function;
      text += fmt::format("    from {}  {}\n", caller.name, short_place(caller.file, caller.line));
    }
  }
  return text;
}

Grid heap_change_grid(const analysis::ProfileDiff& diff) {
  using namespace analysis;
  const std::span changes(diff.heap.data(), std::min(diff.heap.size(), kFunctionsShown));
  Grid grid{.columns = {}, .rows = std::vector<std::vector<std::string>>(changes.size())};
  for (const HeapFigure& figure :
       {kPeakBytes, kMappedBytes, kAllocatedBytes, kAllocations, kLeakedBytes, kShortLived}) {
    const auto is_unchanged = [&](const FunctionChange& change) {
      return change.heap_amounts(figure).first == change.heap_amounts(figure).second;
    };
    if (std::all_of(changes.begin(), changes.end(), is_unchanged)) continue;
    // Short lives follow from the other figures, and are worth their width only where nothing else changed.
    if (figure.member == kShortLived.member && !grid.columns.empty()) continue;
    grid.columns.push_back({figure.title, Grid::Kind::number});
    for (std::size_t row = 0; row < changes.size(); ++row) {
      const auto [before, after] = changes[row].heap_amounts(figure);
      grid.rows[row].push_back(
          before == after ? "same" : (after < before ? "-" : "+") + figure.text(std::abs(after - before)));
    }
  }
  grid.columns.insert(grid.columns.end(), {{"function", Grid::Kind::code}, {"where", Grid::Kind::code}});
  for (std::size_t row = 0; row < changes.size(); ++row)
    grid.rows[row].insert(grid.rows[row].end(),
                          {changes[row].name, short_place(changes[row].file, changes[row].line)});
  return grid;
}

}  // namespace cppbench::report
