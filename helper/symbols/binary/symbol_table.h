#pragma once

#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "recording/events.h"
#include "symbols/binary/elf_file.h"

namespace cppbench::symbols {

struct Symbol {
  enum class Binding : std::uint8_t { stub, global, weak, local };

  AddressRange range;
  std::string_view name;  // of a PLT stub, the name that it leads to
  std::string_view unit;  // of a local symbol, the name of its source file
  Binding binding = Binding::global;
  bool is_ifunc = false;  // the code is a resolver, which only chooses the function
  bool is_label = false;  // from assembly, with neither a type nor a size
};

/// A binary's function symbols. The files and embedded symbols must outlive it.
class SymbolTable {
 public:
  SymbolTable() = default;
  SymbolTable(std::span<const ElfFile* const> files, const recording::EmbeddedSymbols* embedded);

  /// Of several names for the code, the one that a programmer would have called.
  const Symbol* find(std::uint64_t address) const;
  /// The symbol and the others that begin where it does.
  std::span<const Symbol> aliases(const Symbol& symbol) const;
  const Symbol* exported(std::string_view name);
  /// The symbol of that name which comes from the same source file as `relative`, or is global.
  const Symbol* named(std::string_view name, const Symbol& relative);
  /// The compiled function that the symbol is a part of: its hot part, then its cold ones.
  std::vector<AddressRange> parts_of(const Symbol& symbol);

 private:
  void add_symbols(const ElfFile& file, const ElfFile::Section& table, std::vector<Symbol>& labels);
  void add_labels(std::vector<Symbol> labels);
  void add_stubs(const ElfFile& file);
  void sort();

  std::vector<Symbol> symbols_;
  RangeIndex index_;
  std::unordered_multimap<std::string_view, const Symbol*> by_name_;  // made on first use
};

}  // namespace cppbench::symbols
