#include "symbols/dwarf/unit_index.h"

namespace cppbench::symbols {
namespace {

// Keeps a damaged file from exhausting the stack.
constexpr int kDeepestNesting = 2000;

}  // namespace

std::vector<AddressRange> ranges_of(const Die& die, const ElfFile& file) {
  std::vector<AddressRange> ranges;
  Dwarf_Addr base = 0;
  AddressRange range;
  for (std::ptrdiff_t next = 0;
       (next = dwarf_ranges(die.raw(), next, &base, &range.begin, &range.end)) > 0;) {
    if (range.begin < range.end && file.code_section_at(range.begin)) ranges.push_back(range);
  }
  return ranges;
}

InlineTree::InlineTree(const Die& function, const ElfFile& file) {
  nodes_.push_back({.die = function, .ranges = ranges_of(function, file)});
  add_children(function, 0, file, 0);
  nodes_[0].after = nodes_.size();
}

void InlineTree::add_children(const Die& scope, std::uint32_t parent, const ElfFile& file, int depth) {
  if (depth > kDeepestNesting) return;
  for (Die child = scope.first_child(); child; child = child.next_sibling()) {
    const int tag = child.tag();
    if (tag == DW_TAG_lexical_block) add_children(child, parent, file, depth + 1);
    if (tag != DW_TAG_inlined_subroutine) continue;
    const std::uint32_t node = nodes_.size();
    nodes_.push_back({.die = child, .parent = parent, .ranges = ranges_of(child, file)});
    add_children(child, node, file, depth + 1);
    nodes_[node].after = nodes_.size();
  }
}

std::uint32_t InlineTree::innermost_at(std::uint64_t address) const {
  std::uint32_t innermost = 0;
  for (std::uint32_t node = 1; node < nodes_[innermost].after;) {
    const std::vector<AddressRange>& ranges = nodes_[node].ranges;
    if (std::any_of(ranges.begin(), ranges.end(),
                    [&](const AddressRange& r) { return r.contains(address); })) {
      innermost = node++;
    } else {
      node = nodes_[node].after;
    }
  }
  return innermost;
}

UnitIndex::UnitIndex(const Die& root, const ElfFile& file) : file_(file) {
  walk(root, -1, 0);
  function_index_.seal();
}

const void* UnitIndex::walk(const Die& scope, int parent, int depth) {
  const void* last = scope.position();
  if (depth > kDeepestNesting) return last;
  for (Die child = scope.first_child(); child; child = child.next_sibling()) {
    last = child.position();
    const int tag = child.tag();
    // A unit of void functions mentions no type, but only full debug information has scopes.
    has_types_ |=
        tag == DW_TAG_base_type || tag == DW_TAG_pointer_type || tag == DW_TAG_namespace || child.is_class();
    if (tag == DW_TAG_lexical_block) last = walk(child, parent, depth + 1);
    if (tag == DW_TAG_subprogram) {
      if (child.has(DW_AT_low_pc) || child.has(DW_AT_ranges)) {
        for (const AddressRange& range : ranges_of(child, file_))
          function_index_.add(range, functions_.size());
        functions_.push_back({child});
      }
    } else if (tag != DW_TAG_namespace && !child.is_class()) {
      continue;
    }
    const int index = scopes_.size();
    scopes_.push_back({.die = child, .parent = parent});
    last = walk(child, index, depth + 1);
    scopes_[index].last = last;
    // Most functions are declarations of methods, which are the scope of nothing that we name.
    if (tag == DW_TAG_subprogram && child.has(DW_AT_declaration) && scopes_.size() == index + 1U)
      scopes_.pop_back();
  }
  return last;
}

const InlineTree* UnitIndex::function_at(std::uint64_t address) {
  const std::size_t* index = function_index_.find(address);
  if (!index) return nullptr;
  CompiledFunction& function = functions_[*index];
  if (!function.tree) function.tree = std::make_unique<InlineTree>(function.die, file_);
  return function.tree.get();
}

Die UnitIndex::scope_of(const Die& die) const {
  const auto next = std::partition_point(scopes_.begin(), scopes_.end(), [&](const Scope& scope) {
    return scope.die.position() < die.position();
  });
  int index = next - scopes_.begin() - 1;
  while (index >= 0 && scopes_[index].last < die.position()) index = scopes_[index].parent;
  return index >= 0 ? scopes_[index].die : Die();
}

}  // namespace cppbench::symbols
