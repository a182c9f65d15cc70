#include "symbols/dwarf/debug_info.h"

#include <fcntl.h>

#include "symbols/binary/unpacking.h"

namespace cppbench::symbols {
namespace {

/// libdw has unpacked the sections of its own handle.
std::string_view debug_section(Dwarf* dwarf, std::string_view suffix) {
  Elf* elf = dwarf_getelf(dwarf);
  std::size_t names = 0;
  elf_getshdrstrndx(elf, &names);
  for (Elf_Scn* section = elf_nextscn(elf, nullptr); section; section = elf_nextscn(elf, section)) {
    GElf_Shdr header;
    const char* name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : nullptr;
    if (!name || !std::string_view(name).ends_with(suffix)) continue;
    const Elf_Data* data = elf_getdata(section, nullptr);
    if (data && data->d_buf) return {static_cast<const char*>(data->d_buf), data->d_size};
  }
  return {};
}

}  // namespace

std::unique_ptr<DebugInfo> DebugInfo::open(const ElfFile& file) {
  std::unique_ptr<DebugInfo> info(new DebugInfo(file));
  info->unpacked_ = unpack_zstd_sections(file);
  if (info->unpacked_ || file.path().empty()) {
    info->dwarf_ =
        dwarf_begin_elf((info->unpacked_ ? *info->unpacked_ : file).handle(), DWARF_C_READ, nullptr);
  } else {
    // From a descriptor libdw learns the folder in which to look for .dwo and dwz files.
    const Descriptor descriptor(::open(file.path().c_str(), O_RDONLY | O_CLOEXEC));
    info->dwarf_ = dwarf_begin(descriptor.get(), DWARF_C_READ);
    if (info->dwarf_) elf_cntl(dwarf_getelf(info->dwarf_), ELF_C_FDREAD);
  }
  return info->dwarf_ ? std::move(info) : nullptr;
}

DebugInfo::~DebugInfo() { dwarf_end(dwarf_); }

// Clang writes no .debug_aranges, so the units' own ranges are indexed.
void DebugInfo::index_units() {
  Dwarf_Die root;
  for (Dwarf_CU* unit = nullptr;
       dwarf_get_units(dwarf_, unit, &unit, nullptr, nullptr, &root, nullptr) == 0;) {
    if (!root.addr) continue;
    for (const AddressRange& range : ranges_of(Die(root), file_)) unit_index_.add(range, code_units_.size());
    code_units_.push_back(unit);
  }
  unit_index_.seal();
  indexed_ = true;
}

DebugInfo::Unit* DebugInfo::unit_at(std::uint64_t address) {
  if (!indexed_) index_units();
  const std::size_t* index = unit_index_.find(address);
  return index ? &unit_of(code_units_[*index]) : nullptr;
}

DebugInfo::Unit& DebugInfo::unit_of(Dwarf_CU* handle) {
  if (const auto known = units_.find(handle); known != units_.end()) return known->second;
  std::uint8_t type = 0;
  Dwarf_Die root{};
  Dwarf_Die partner{};
  dwarf_cu_info(handle, nullptr, &type, &root, &partner, nullptr, nullptr, nullptr);
  const Die skeleton(root);
  if (type == DW_UT_skeleton && partner.addr) {
    return units_.try_emplace(partner.cu, Unit{Die(partner), skeleton}).first->second;
  }
  if (type == DW_UT_skeleton && missing_split_file_.empty()) {
    missing_split_file_ = skeleton.text(skeleton.has(DW_AT_dwo_name) ? DW_AT_dwo_name : DW_AT_GNU_dwo_name);
  }
  return units_[handle] = {skeleton, skeleton};
}

UnitIndex& DebugInfo::index_of(const Die& die) {
  Unit& unit = unit_of(die.unit());
  if (!unit.index) unit.index = std::make_unique<UnitIndex>(unit.root, file_);
  return *unit.index;
}

LineTable* DebugInfo::lines_of(Unit& unit) {
  if (unit.lines) return unit.lines.get();
  const auto offset = unit.skeleton.number(DW_AT_stmt_list);
  if (!offset) return nullptr;
  Dwarf* owner = dwarf_cu_getdwarf(unit.skeleton.unit());
  const LineSections sections{debug_section(owner, "debug_line"), debug_section(owner, "debug_line_str"),
                              debug_section(owner, "debug_str")};
  unit.lines = std::make_unique<LineTable>(sections, *offset, unit.skeleton.text(DW_AT_comp_dir),
                                           [this](std::uint64_t at) { return file_.code_section_at(at); });
  return unit.lines.get();
}

const InlineTree* DebugInfo::function_at(std::uint64_t address) {
  const Unit* unit = unit_at(address);
  return unit ? index_of(unit->root).function_at(address) : nullptr;
}

LineTable* DebugInfo::lines_at(std::uint64_t address) {
  Unit* unit = unit_at(address);
  return unit ? lines_of(*unit) : nullptr;
}

std::string DebugInfo::file_of(const Die& die, unsigned attribute) {
  const auto index = die.number(attribute);
  const LineTable* lines = index ? lines_of(unit_of(die.unit())) : nullptr;
  return lines ? lines->file(*index) : "";
}

std::string DebugInfo::unit_file(const Die& die) {
  const Unit& unit = unit_of(die.unit());
  return fs::path(unit.skeleton.text(DW_AT_comp_dir)) / unit.root.text(DW_AT_name);
}

bool DebugInfo::is_cpp(const Die& die) {
  constexpr Dwarf_Word kCpp17 = 0x2a;
  constexpr Dwarf_Word kCpp20 = 0x2b;
  const Dwarf_Word language = unit_of(die.unit()).root.number(DW_AT_language).value_or(0);
  return language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_03 ||
         language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14 || language == kCpp17 ||
         language == kCpp20;
}

}  // namespace cppbench::symbols
