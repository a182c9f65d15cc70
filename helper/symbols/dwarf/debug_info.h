#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "symbols/binary/elf_file.h"
#include "symbols/dwarf/line_table.h"
#include "symbols/dwarf/unit_index.h"

namespace cppbench::symbols {

/// One binary's DWARF. A unit is read only when an address or a reference leads into it.
class DebugInfo {
 public:
  /// Null if libdw cannot read the file, which must outlive the result.
  static std::unique_ptr<DebugInfo> open(const ElfFile& file);
  DebugInfo(const DebugInfo&) = delete;
  ~DebugInfo();

  Dwarf* handle() const { return dwarf_; }

  const InlineTree* function_at(std::uint64_t address);
  LineTable* lines_at(std::uint64_t address);

  /// The file that an attribute such as DW_AT_call_file names; empty if there is none.
  std::string file_of(const Die& die, unsigned attribute);
  /// The source file that was compiled to give the entry's unit.
  std::string unit_file(const Die& die);
  Die root_of(const Die& die) { return unit_of(die.unit()).root; }
  bool is_cpp(const Die& die);
  UnitIndex& index_of(const Die& die);

  /// The first .dwo file that was needed and not found.
  const std::string& missing_split_file() const { return missing_split_file_; }

 private:
  struct Unit {
    Die root;
    Die skeleton;  // the entry with the line table: the root, unless the unit is split
    std::unique_ptr<UnitIndex> index;
    std::unique_ptr<LineTable> lines;
  };

  explicit DebugInfo(const ElfFile& file) : file_(file) {}
  void index_units();
  Unit* unit_at(std::uint64_t address);
  Unit& unit_of(Dwarf_CU* handle);
  LineTable* lines_of(Unit& unit);

  const ElfFile& file_;
  std::unique_ptr<ElfFile> unpacked_;
  Dwarf* dwarf_ = nullptr;
  std::vector<Dwarf_CU*> code_units_;
  RangeIndex unit_index_;
  bool indexed_ = false;
  std::unordered_map<Dwarf_CU*, Unit> units_;
  std::string missing_split_file_;
};

}  // namespace cppbench::symbols
