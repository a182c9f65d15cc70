#pragma once

#include <limits.h>
#include <link.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#pragma GCC visibility push(hidden)
namespace cppbench::probe {

/// What the program headers say about a loaded binary.
struct LoadedImage {
  explicit LoadedImage(const dl_phdr_info& binary);

  bool is_executable() const;
  /// The first segment of that type, or null.
  const ElfW(Phdr) * segment(uint32_t type) const;
  /// An entry of the dynamic section, or 0.
  uintptr_t tag_value(int tag) const;
  uintptr_t tag_address(int tag) const;

  /// Visits each slot through which the binary calls a function of another, with its address and whether the
  /// reference is weak.
  template <typename Visitor>
  void for_each_import(const char* name, Visitor visit) const {
    constexpr bool kIsWide = sizeof(void*) == 8;  // and so has relocations with addends
    const auto* symbols = reinterpret_cast<const ElfW(Sym)*>(tag_address(DT_SYMTAB));
    const auto* names = reinterpret_cast<const char*>(tag_address(DT_STRTAB));
    const int tables[][2] = {{DT_JMPREL, DT_PLTRELSZ},
                             {kIsWide ? DT_RELA : DT_REL, kIsWide ? DT_RELASZ : DT_RELSZ}};
    for (const auto& [table, size] : tables) {
      const uintptr_t first = tag_address(table);
      const uintptr_t last = first + tag_value(size);
      for (uintptr_t entry = first; entry < last; entry += kIsWide ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel))) {
        const auto& relocation = *reinterpret_cast<const ElfW(Rel)*>(entry);
        const size_t number = relocation.r_info >> (kIsWide ? 32 : 8);
        if (number != 0 && symbols[number].st_shndx == SHN_UNDEF &&
            strcmp(names + symbols[number].st_name, name) == 0)
          visit(loaded.dlpi_addr + relocation.r_offset, symbols[number].st_info >> 4 == STB_WEAK);
      }
    }
  }

  /// Writes the binary's absolute path to zeroed memory. Returns the end of it that the loader calls its
  /// name.
  const char* write_path(char (&path)[PATH_MAX]) const;
  /// Changes bytes in one of its segments, whatever their protection. False if the system refuses.
  bool overwrite(uintptr_t address, const void* bytes, size_t size) const;

  dl_phdr_info loaded{};
  uintptr_t begin = UINTPTR_MAX;
  uintptr_t end = 0;
  const ElfW(Dyn) * tags = nullptr;
  const void* build_id = "";
  size_t build_id_size = 0;  // at most kLongestBuildId

  static constexpr size_t kLongestBuildId = 64;
};

}  // namespace cppbench::probe
#pragma GCC visibility pop
