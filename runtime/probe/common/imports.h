#pragma once

#include <link.h>
#include <stdint.h>
#include <string.h>

#pragma GCC visibility push(hidden)
namespace cppbench::probe {

/// The table of addresses through which one binary calls the others.
class Imports {
 public:
  explicit Imports(const dl_phdr_info& module) : module_(module) {}

  /// Visits each slot for a function, with its address and whether the reference to it is weak.
  template <typename Visitor>
  void for_each_slot(const char* name, Visitor visit) const {
    search(address_of(DT_JMPREL), value_of(DT_PLTRELSZ), name, visit);
    search(address_of(kRelocationsTag), value_of(kRelocationsSizeTag), name, visit);
  }

  const ElfW(Phdr) * segment(uint32_t type) const {
    for (int index = 0; index < module_.dlpi_phnum; ++index) {
      if (module_.dlpi_phdr[index].p_type == type) return &module_.dlpi_phdr[index];
    }
    return nullptr;
  }

 private:
#if defined(__LP64__)
  using Relocation = ElfW(Rela);
  static constexpr int kRelocationsTag = DT_RELA;
  static constexpr int kRelocationsSizeTag = DT_RELASZ;
  static constexpr int kSymbolShift = 32;
#else
  using Relocation = ElfW(Rel);
  static constexpr int kRelocationsTag = DT_REL;
  static constexpr int kRelocationsSizeTag = DT_RELSZ;
  static constexpr int kSymbolShift = 8;
#endif

  uintptr_t value_of(int wanted) const {
    const ElfW(Phdr)* dynamic = segment(PT_DYNAMIC);
    if (dynamic == nullptr) return 0;
    const auto* tag = reinterpret_cast<const ElfW(Dyn)*>(module_.dlpi_addr + dynamic->p_vaddr);
    while (tag->d_tag != DT_NULL && tag->d_tag != wanted) ++tag;
    return tag->d_tag == wanted ? tag->d_un.d_val : 0;
  }

  /// Glibc has added the module's base to these, and bionic has not.
  uintptr_t address_of(int tag) const {
    const uintptr_t value = value_of(tag);
    return value != 0 && value < module_.dlpi_addr ? value + module_.dlpi_addr : value;
  }

  template <typename Visitor>
  void search(uintptr_t table, size_t size, const char* name, Visitor visit) const {
    const auto* symbols = reinterpret_cast<const ElfW(Sym)*>(address_of(DT_SYMTAB));
    const auto* names = reinterpret_cast<const char*>(address_of(DT_STRTAB));
    const auto* relocations = reinterpret_cast<const Relocation*>(table);
    for (size_t index = 0; index < size / sizeof(Relocation); ++index) {
      const size_t number = relocations[index].r_info >> kSymbolShift;
      if (number != 0 && symbols[number].st_shndx == SHN_UNDEF &&
          strcmp(names + symbols[number].st_name, name) == 0)
        visit(module_.dlpi_addr + relocations[index].r_offset, symbols[number].st_info >> 4 == STB_WEAK);
    }
  }

  const dl_phdr_info& module_;
};

}  // namespace cppbench::probe
#pragma GCC visibility pop
