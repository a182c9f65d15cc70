#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "symbols/binary/range_index.h"

namespace cppbench::symbols {

struct LineSections {
  std::string_view lines;         // .debug_line
  std::string_view line_strings;  // .debug_line_str
  std::string_view strings;       // .debug_str
};

struct LineRow {
  std::uint64_t address = 0;
  std::uint32_t file = 0;
  std::uint32_t line = 0;  // 0: the compiler gave none
  std::uint32_t column = 0;
};

/// One unit's line program, DWARF 2 to 5. A damaged one yields what came before the damage.
///
/// libdw's reader merges all sequences by address. Those of discarded functions begin near 0 and run into
/// the first real code of a PIE, whose lines then depend on the linker. It also decodes every row to give
/// one file name, where most lookups need no row at all.
class LineTable {
 public:
  using IsCode = std::function<bool(std::uint64_t address)>;

  LineTable(const LineSections& sections, std::uint64_t offset, std::string_view compile_directory,
            IsCode is_code);

  /// As the compiler spelled it, joined to its directory. Empty if there is no such file.
  std::string file(std::uint64_t index) const;

  const LineRow* find(std::uint64_t address);
  /// The addresses in the range at which find() may give another answer than just before.
  std::vector<std::uint64_t> row_starts(AddressRange range);

 private:
  class Cursor;
  struct Entry {
    std::string_view name;
    std::uint64_t directory = 0;
  };
  struct Sequence {
    std::vector<LineRow> rows;
    std::uint64_t end = 0;
  };

  void read_old_entries(Cursor& header);
  static std::vector<Entry> read_entries(Cursor& header, const LineSections& sections, int offset_size);
  void run_program();
  void end_sequence(std::vector<LineRow>& rows, std::uint64_t end);
  const Sequence* sequence_at(std::uint64_t address);

  std::string_view compile_directory_;
  IsCode is_code_;
  std::vector<Entry> directories_;
  std::vector<Entry> files_;

  std::string_view program_;  // empty once it has run
  std::string_view operand_counts_;
  unsigned instruction_size_ = 1;
  int line_base_ = 0;
  unsigned line_range_ = 0;
  unsigned opcode_base_ = 0;

  std::vector<Sequence> sequences_;
  RangeIndex index_;
};

}  // namespace cppbench::symbols
