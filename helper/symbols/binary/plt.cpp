#include "symbols/binary/plt.h"

#include <unordered_map>

namespace cppbench::symbols {
namespace {

using StubsBySlot = std::unordered_multimap<std::uint64_t, AddressRange>;

void find_x86_64_stubs(const ElfFile::Section& plt, StubsBySlot& stubs) {
  constexpr std::string_view kIndirectJump = "\xff\x25";
  constexpr std::string_view kEndbr64 = "\xf3\x0f\x1e\xfa";
  const std::string_view code = ElfFile::contents(&plt);
  const bool is_short = plt.header.sh_entsize == 8 ||
                        (plt.header.sh_entsize == 0 && plt.name == ".plt.got" && !code.starts_with(kEndbr64));
  const std::size_t size = is_short ? 8 : 16;
  for (std::size_t entry = 0; entry + size <= code.size(); entry += size) {
    const std::size_t jump = code.substr(entry, size).find(kIndirectJump);
    if (jump == std::string_view::npos) continue;
    const std::uint64_t begin = plt.header.sh_addr + entry;
    const std::int32_t distance = number_at<std::int32_t>(code, entry + jump + 2).value_or(0);
    stubs.emplace(begin + jump + 6 + distance, AddressRange{begin, begin + size});
  }
}

void find_aarch64_stubs(const ElfFile::Section& plt, StubsBySlot& stubs) {
  constexpr std::uint32_t kBtiC = 0xd503245f;
  constexpr std::uint32_t kBranchToX17 = 0xd61f0220;
  const std::string_view code = ElfFile::contents(&plt);
  const auto word = [&](std::uint64_t offset) { return number_at<std::uint32_t>(code, offset).value_or(0); };
  for (std::size_t offset = 0; offset < code.size(); offset += 4) {
    const std::uint32_t adrp = word(offset);
    const std::uint32_t load = word(offset + 4);
    if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211) continue;
    const std::uint32_t page_bits = ((adrp >> 5 & 0x7ffff) << 2) | (adrp >> 29 & 3);
    const std::int64_t pages = static_cast<std::int32_t>(page_bits << 11) >> 11;
    const std::uint64_t address = plt.header.sh_addr + offset;
    const std::uint64_t slot = (address & ~0xfffULL) + pages * 4096 + (load >> 10 & 0xfff) * 8;
    stubs.emplace(slot, AddressRange{word(offset - 4) == kBtiC ? address - 4 : address,
                                     address + (word(offset + 12) == kBranchToX17 ? 16 : 20)});
  }
}

std::string_view relocated_name(const ElfFile& file, const ElfFile::Section& relocations, int symbol_index) {
  Elf_Scn* table = elf_getscn(file.handle(), relocations.header.sh_link);
  GElf_Shdr header;
  GElf_Sym symbol;
  if (!gelf_getshdr(table, &header) || !gelf_getsym(elf_getdata(table, nullptr), symbol_index, &symbol))
    return "";
  const char* name = elf_strptr(file.handle(), header.sh_link, symbol.st_name);
  return name ? name : "";
}

}  // namespace

std::vector<PltStub> plt_stubs(const ElfFile& file) {
  StubsBySlot by_slot;
  for (const ElfFile::Section& section : file.sections()) {
    if (!section.is_plt()) continue;
    if (file.architecture() == recording::Architecture::x86_64) find_x86_64_stubs(section, by_slot);
    if (file.architecture() == recording::Architecture::aarch64) find_aarch64_stubs(section, by_slot);
  }
  std::vector<PltStub> stubs;
  for (const ElfFile::Section& section : file.sections()) {
    if (section.header.sh_type != SHT_RELA) continue;
    Elf_Data* data = elf_getdata(section.handle, nullptr);
    GElf_Rela relocation;
    for (int index = 0; gelf_getrela(data, index, &relocation); ++index) {
      for (auto [stub, last] = by_slot.equal_range(relocation.r_offset); stub != last; ++stub) {
        stubs.push_back({stub->second, relocated_name(file, section, GELF_R_SYM(relocation.r_info)),
                         static_cast<std::uint64_t>(relocation.r_addend)});
      }
    }
  }
  return stubs;
}

}  // namespace cppbench::symbols
