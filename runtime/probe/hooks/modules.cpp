#include "probe/hooks/modules.h"

#include <link.h>
#include <string.h>

#include "probe/common/memory.h"
#include "probe/common/session.h"
#include "probe/hooks/counts_file.h"

namespace cppbench::probe::hooks {
namespace {

/// Changed only under the loader's lock. A module is never freed, since a hook may be looking at it.
Module* modules;

/// The dynamic section of an executable that has a fixed address.
const ElfW(Dyn) * fixed_executable_tags;

bool is_listed(const LoadedImage& image) {
  const Module* module = module_at(image.begin);
  if (module == nullptr || image.is_executable()) return module != nullptr;
  return module->begin == image.begin && module->end == image.end &&
         strcmp(module->loader_name, image.loaded.dlpi_name) == 0 &&
         module->build_id_size == image.build_id_size &&
         memcmp(module->build_id, image.build_id, image.build_id_size) == 0;
}

uint32_t write_module(const Module& module) {
  constexpr size_t kTextBytes = sizeof(format::counts::Text::bytes);
  const size_t path_size = strlen(module.path);
  const size_t size = path_size + module.build_id_size;
  const uint32_t first = allocate_cells(1 + (size + kTextBytes - 1) / kTextBytes);
  if (first == 0) return 0;
  for (size_t index = 0; index < size; ++index) {
    format::counts::Text& text = cell_at(first + 1 + index / kTextBytes).text;
    text.kind = format::counts::Kind::text;
    text.bytes[index % kTextBytes] =
        index < path_size ? module.path[index] : module.build_id[index - path_size];
  }
  Cell& cell = cell_at(first);
  cell.module.path_size = path_size;
  cell.module.build_id_size = module.build_id_size;
  publish(cell, format::counts::Kind::module);
  return first;
}

bool unlist_modules_under(const LoadedImage& image) {
  bool any = false;
  for (Module** link = &modules; *link != nullptr;) {
    Module& module = **link;
    if (module.begin < image.end && image.begin < module.end) {
      __atomic_store_n(&module.replaced, true, __ATOMIC_RELAXED);
      __atomic_store_n(link, module.next, __ATOMIC_RELEASE);
      any = true;
    } else {
      link = &module.next;
    }
  }
  return any;
}

int list_module(dl_phdr_info* loaded, size_t /*size*/, void* any_replaced) {
  const LoadedImage image(*loaded);
  if (image.begin >= image.end || is_listed(image)) return 0;
  *static_cast<bool*>(any_replaced) |= unlist_modules_under(image);

  auto* module = static_cast<Module*>(map_memory(sizeof(Module)));
  if (module == nullptr) return 0;
  module->begin = image.begin;
  module->end = image.end;
  module->bias = loaded->dlpi_addr;
  module->build_id_size = image.build_id_size;
  memcpy(module->build_id, image.build_id, image.build_id_size);
  module->loader_name = image.write_path(module->path);
  if (pass() == Pass::counts) module->cell = write_module(*module);
  if (image.is_executable() && module->bias == 0) fixed_executable_tags = image.tags;
  module->next = modules;
  __atomic_store_n(&modules, module, __ATOMIC_RELEASE);
  return 0;
}

uintptr_t executable_tag(int wanted) {
  const ElfW(Dyn)* tag = fixed_executable_tags;
  while (tag->d_tag != DT_NULL && tag->d_tag != wanted) ++tag;
  return tag->d_tag == wanted ? tag->d_un.d_val : 0;
}

/// An executable with a fixed address makes its PLT entry the address of a library's function, for the whole
/// process. The variant is linked with -z now, so the entry's slot already holds the real one.
uintptr_t behind_linkage_table(uintptr_t function) {
  if (fixed_executable_tags == nullptr) return function;
  constexpr int kSymbolShift = sizeof(uintptr_t) == 8 ? 32 : 8;
  const auto* symbols = reinterpret_cast<const ElfW(Sym)*>(executable_tag(DT_SYMTAB));
  const size_t step = executable_tag(DT_PLTREL) == DT_RELA ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
  const uintptr_t table = executable_tag(DT_JMPREL);
  const uintptr_t end = table + executable_tag(DT_PLTRELSZ);
  for (uintptr_t entry = table; entry < end; entry += step) {
    const auto* relocation = reinterpret_cast<const ElfW(Rel)*>(entry);
    const ElfW(Sym)& symbol = symbols[relocation->r_info >> kSymbolShift];
    if (symbol.st_shndx == SHN_UNDEF && symbol.st_value == function)
      return *reinterpret_cast<const uintptr_t*>(relocation->r_offset);
  }
  return function;
}

}  // namespace

bool find_new_modules() {
  bool any_replaced = false;
  dl_iterate_phdr(list_module, &any_replaced);
  return any_replaced;
}

const Module* module_at(uintptr_t address) {
  const Module* module = __atomic_load_n(&modules, __ATOMIC_ACQUIRE);
  while (module != nullptr && (address < module->begin || address >= module->end))
    module = __atomic_load_n(&module->next, __ATOMIC_ACQUIRE);
  return module;
}

uintptr_t code_address(uintptr_t function) {
#ifdef __arm__
  return behind_linkage_table(function) & ~uintptr_t{1};  // the bit that marks Thumb code
#else
  return behind_linkage_table(function);
#endif
}

}  // namespace cppbench::probe::hooks
