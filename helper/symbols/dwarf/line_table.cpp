#include "symbols/dwarf/line_table.h"

#include <dwarf.h>

namespace cppbench::symbols {

/// Reading past the end gives zeros.
class LineTable::Cursor {
 public:
  explicit Cursor(std::string_view bytes) : bytes_(bytes) {}

  bool ended() const { return bytes_.empty(); }
  std::string_view rest() { return take(bytes_.size()); }

  std::string_view take(std::uint64_t size) {
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(taken.size());
    return taken;
  }

  std::uint64_t fixed(std::uint64_t size) {
    const std::string_view bytes = take(size);
    std::uint64_t value = 0;
    for (std::size_t index = bytes.size(); index-- > 0;)
      value = value << 8 | static_cast<std::uint8_t>(bytes[index]);
    return value;
  }

  std::uint64_t leb(bool is_signed = false) {
    std::uint64_t value = 0;
    std::uint64_t byte = 0x80;
    int shift = 0;
    for (; (byte & 0x80) && shift < 64; shift += 7) {
      byte = fixed(1);
      value |= (byte & 0x7f) << shift;
    }
    return is_signed && shift < 64 && (byte & 0x40) ? value | ~0ULL << shift : value;
  }

  std::string_view text() {
    const std::string_view text = take(bytes_.find('\0'));
    take(1);
    return text;
  }

  static std::string_view text_at(std::string_view section, std::uint64_t offset) {
    Cursor cursor(section);
    cursor.take(offset);
    return cursor.text();
  }

 private:
  std::string_view bytes_;
};

LineTable::LineTable(const LineSections& sections, std::uint64_t offset, std::string_view compile_directory,
                     IsCode is_code)
    : compile_directory_(compile_directory), is_code_(std::move(is_code)) {
  Cursor section(sections.lines);
  section.take(offset);
  const std::uint64_t short_length = section.fixed(4);
  const int offset_size = short_length == 0xffffffff ? 8 : 4;
  Cursor unit(section.take(offset_size == 8 ? section.fixed(8) : short_length));
  const std::uint64_t version = unit.fixed(2);
  if (version < 2 || version > 5) return;
  if (version == 5) unit.take(2);  // the sizes of an address and a segment
  Cursor header(unit.take(unit.fixed(offset_size)));
  instruction_size_ = header.fixed(1);
  header.take(version >= 4 ? 2 : 1);  // operations in an instruction, and default_is_stmt
  const unsigned line_base = header.fixed(1);
  line_base_ = line_base < 128 ? line_base : line_base - 256;
  line_range_ = header.fixed(1);
  opcode_base_ = header.fixed(1);
  operand_counts_ = header.take(opcode_base_ - 1);
  if (version == 5) {
    directories_ = read_entries(header, sections, offset_size);
    files_ = read_entries(header, sections, offset_size);
  } else {
    read_old_entries(header);
  }
  if (line_range_ != 0 && operand_counts_.size() + 1 == opcode_base_) program_ = unit.rest();
}

void LineTable::read_old_entries(Cursor& header) {
  // Both lists count from 1, and directory 0 is the compiler's.
  directories_.emplace_back();
  files_.emplace_back();
  for (std::string_view name = header.text(); !name.empty(); name = header.text())
    directories_.push_back({name});
  for (std::string_view name = header.text(); !name.empty(); name = header.text()) {
    files_.push_back({name, header.leb()});
    header.leb();  // time
    header.leb();  // size
  }
}

std::vector<LineTable::Entry> LineTable::read_entries(Cursor& header, const LineSections& sections,
                                                      int offset_size) {
  std::vector<std::pair<std::uint64_t, std::uint64_t>> fields(header.fixed(1));
  for (auto& [content, form] : fields) {
    content = header.leb();
    form = header.leb();
  }
  std::vector<Entry> entries;
  for (std::uint64_t count = header.leb(); count > 0 && !fields.empty() && !header.ended(); --count) {
    Entry& entry = entries.emplace_back();
    for (const auto& [content, form] : fields) {
      std::string_view text;
      std::uint64_t number = 0;
      if (form == DW_FORM_string) {
        text = header.text();
      } else if (form == DW_FORM_line_strp || form == DW_FORM_strp) {
        text = Cursor::text_at(form == DW_FORM_strp ? sections.strings : sections.line_strings,
                               header.fixed(offset_size));
      } else if (form == DW_FORM_udata) {
        number = header.leb();
      } else if (form == DW_FORM_data1 || form == DW_FORM_data2 || form == DW_FORM_data4) {
        number = header.fixed(form == DW_FORM_data1 ? 1 : form == DW_FORM_data2 ? 2 : 4);
      } else if (form == DW_FORM_data8 || form == DW_FORM_data16) {
        header.take(form == DW_FORM_data8 ? 8 : 16);
      } else {
        header.take(form == DW_FORM_block ? header.leb() : ~0ULL);
      }
      if (content == DW_LNCT_path) entry.name = text;
      if (content == DW_LNCT_directory_index) entry.directory = number;
    }
  }
  return entries;
}

std::string LineTable::file(std::uint64_t index) const {
  if (index >= files_.size() || files_[index].name.empty()) return "";
  std::string path(files_[index].name);
  const auto prepend = [&](std::string_view directory) {
    if (!path.starts_with('/') && !directory.empty()) path.insert(0, std::string(directory) + '/');
  };
  const std::uint64_t directory = files_[index].directory;
  if (directory != 0 && directory < directories_.size()) prepend(directories_[directory].name);
  prepend(compile_directory_.empty() && !directories_.empty() ? directories_[0].name : compile_directory_);
  return path;
}

void LineTable::run_program() {
  constexpr LineRow kInitial{.file = 1, .line = 1};
  Cursor program(std::exchange(program_, {}));
  std::vector<LineRow> rows;
  LineRow row = kInitial;
  const auto emit = [&] {
    // Of several rows at one address, the last describes the instruction.
    if (!rows.empty() && rows.back().address == row.address) rows.pop_back();
    if (rows.empty() || rows.back().address < row.address) rows.push_back(row);
  };
  while (!program.ended()) {
    const unsigned opcode = program.fixed(1);
    if (opcode >= opcode_base_) {
      row.address += (opcode - opcode_base_) / line_range_ * instruction_size_;
      row.line += line_base_ + (opcode - opcode_base_) % line_range_;
      emit();
    } else if (opcode == 0) {
      const std::uint64_t size = program.leb();
      Cursor extended(program.take(size));
      const std::uint64_t operation = extended.fixed(1);
      if (operation == DW_LNE_set_address) row.address = extended.fixed(size - 1);
      if (operation == DW_LNE_end_sequence) end_sequence(rows, std::exchange(row, kInitial).address);
    } else if (opcode == DW_LNS_copy) {
      emit();
    } else if (opcode == DW_LNS_advance_pc) {
      row.address += program.leb() * instruction_size_;
    } else if (opcode == DW_LNS_advance_line) {
      row.line += program.leb(true);
    } else if (opcode == DW_LNS_set_file) {
      row.file = program.leb();
    } else if (opcode == DW_LNS_set_column) {
      row.column = program.leb();
    } else if (opcode == DW_LNS_const_add_pc) {
      row.address += (255 - opcode_base_) / line_range_ * instruction_size_;
    } else if (opcode == DW_LNS_fixed_advance_pc) {
      row.address += program.fixed(2);
    } else {
      for (char left = operand_counts_[opcode - 1]; left > 0; --left) program.leb();
    }
  }
  index_.seal();
}

void LineTable::end_sequence(std::vector<LineRow>& rows, std::uint64_t end) {
  if (!rows.empty() && is_code_(rows[0].address)) {
    index_.add({rows[0].address, end}, sequences_.size());
    sequences_.push_back({rows, end});
  }
  rows.clear();
}

const LineTable::Sequence* LineTable::sequence_at(std::uint64_t address) {
  if (!program_.empty()) run_program();
  const std::size_t* index = index_.find(address);
  return index ? &sequences_[*index] : nullptr;
}

const LineRow* LineTable::find(std::uint64_t address) {
  const Sequence* sequence = sequence_at(address);
  if (!sequence) return nullptr;
  return &std::partition_point(sequence->rows.begin(), sequence->rows.end(),
                               [&](const LineRow& row) { return row.address <= address; })[-1];
}

std::vector<std::uint64_t> LineTable::row_starts(AddressRange range) {
  std::vector<std::uint64_t> starts;
  for (std::uint64_t address = range.begin; address < range.end;) {
    const Sequence* sequence = sequence_at(address);
    if (!sequence) {
      ++address;
      continue;
    }
    const LineRow* last = &sequence->rows.back();
    for (const LineRow* row = find(address); row <= last && row->address < range.end; ++row) {
      starts.push_back(std::max(row->address, address));
    }
    address = sequence->end;
    if (address < range.end) starts.push_back(address);
  }
  return starts;
}

}  // namespace cppbench::symbols
