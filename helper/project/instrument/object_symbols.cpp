#include "project/instrument/object_symbols.h"

#include <fcntl.h>
#include <gelf.h>

#include <functional>
#include <memory>

#include "support/error.h"

namespace cppbench::project {
namespace {

/// Shows every global symbol to `visit`, which returns whether it changed it.
void visit_global_symbols(const fs::path& object, const std::function<bool(const char*, GElf_Sym&)>& visit) {
  elf_version(EV_CURRENT);
  const Descriptor file = open_file(object, O_RDWR);
  const std::unique_ptr<Elf, decltype(&elf_end)> elf(elf_begin(file.get(), ELF_C_RDWR, nullptr), &elf_end);
  if (!elf) fail("cannot read {}: {}", object.string(), elf_errmsg(-1));
  bool changed = false;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header{};
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
    Elf_Data* table = elf_getdata(section, nullptr);
    GElf_Sym symbol{};
    for (int index = header.sh_info; gelf_getsym(table, index, &symbol) != nullptr; ++index) {
      const char* name = elf_strptr(elf.get(), header.sh_link, symbol.st_name);
      if (name != nullptr && visit(name, symbol)) changed |= gelf_update_sym(table, index, &symbol) != 0;
    }
  }
  elf_flagelf(elf.get(), ELF_C_SET, ELF_F_LAYOUT);
  if (changed && elf_update(elf.get(), ELF_C_WRITE) < 0)
    fail("cannot write {}: {}", object.string(), elf_errmsg(-1));
}

}  // namespace

std::set<std::string> undefined_symbols(const fs::path& object) {
  std::set<std::string> names;
  visit_global_symbols(object, [&](const char* name, const GElf_Sym& symbol) {
    if (symbol.st_shndx == SHN_UNDEF) names.insert(name);
    return false;
  });
  return names;
}

void weaken_definitions(const fs::path& object, const std::set<std::string>& names) {
  visit_global_symbols(object, [&](const char* name, GElf_Sym& symbol) {
    if (symbol.st_shndx == SHN_UNDEF || !names.contains(name)) return false;
    symbol.st_info = GELF_ST_INFO(STB_WEAK, GELF_ST_TYPE(symbol.st_info));
    return true;
  });
}

}  // namespace cppbench::project
