#pragma once

#include <memory>
#include <vector>

#include "symbols/binary/elf_file.h"
#include "symbols/dwarf/die.h"

namespace cppbench::symbols {

/// The addresses of an entry, without those of code that the linker discarded.
std::vector<AddressRange> ranges_of(const Die& die, const ElfFile& file);

/// A compiled function and the calls that were inlined into it.
class InlineTree {
 public:
  struct Node {
    Die die;
    std::uint32_t parent = 0;
    std::uint32_t after = 0;  // the first node past its descendants
    std::vector<AddressRange> ranges;
  };

  InlineTree(const Die& function, const ElfFile& file);

  /// In depth-first order. The first is the function itself.
  const std::vector<Node>& nodes() const { return nodes_; }
  std::uint32_t innermost_at(std::uint64_t address) const;

 private:
  void add_children(const Die& scope, std::uint32_t parent, const ElfFile& file, int depth);

  std::vector<Node> nodes_;
};

/// What one walk over a unit finds: where its functions are, and its scopes, since an entry does not
/// point to its parent.
class UnitIndex {
 public:
  UnitIndex(const Die& root, const ElfFile& file);

  const InlineTree* function_at(std::uint64_t address);
  /// The namespace, class or function around an entry.
  Die scope_of(const Die& die) const;
  /// False for -g1 and -gline-tables-only, where an entry without parameters says nothing about them.
  bool has_types() const { return has_types_; }

 private:
  struct Scope {
    Die die;
    const void* last = nullptr;  // the position of its last descendant
    int parent = -1;
  };
  struct CompiledFunction {
    Die die;
    std::unique_ptr<InlineTree> tree;
  };

  const void* walk(const Die& scope, int parent, int depth);

  const ElfFile& file_;
  std::vector<Scope> scopes_;
  std::vector<CompiledFunction> functions_;
  RangeIndex function_index_;
  bool has_types_ = false;
};

}  // namespace cppbench::symbols
