#include "probe/heap/redirect.h"

#include <string.h>

#include "probe/heap/hooks.h"

extern "C" [[gnu::visibility("hidden")]] void cppbench_heap_room();

namespace cppbench::probe::heap {
namespace {

using format::heap::kFunctionCount;
using format::heap::kFunctions;

template <typename Visit>
void for_each_binary(Visit visit) {
  const auto callback = [](dl_phdr_info* loaded, size_t /*size*/, void* visitor) {
    (*static_cast<Visit*>(visitor))(LoadedImage(*loaded));
    return 0;
  };
  dl_iterate_phdr(callback, &visit);
}

/// Visits the indices of the dynamic symbols that may have the name.
template <typename Visit>
void for_each_candidate(const LoadedImage& image, const char* name, Visit visit) {
  const auto* table = reinterpret_cast<const uint32_t*>(image.tag_address(DT_GNU_HASH));
  if (table == nullptr) {
    const auto* old_table = reinterpret_cast<const uint32_t*>(image.tag_address(DT_HASH));
    for (uint32_t index = 0; old_table != nullptr && index < old_table[1]; ++index) visit(index);
    return;
  }
  uint32_t hash = 5381;
  for (; *name != '\0'; ++name) hash = hash * 33 + static_cast<unsigned char>(*name);
  const uint32_t* buckets = table + 4 + table[2] * (sizeof(uintptr_t) / 4);
  const uint32_t* hashes = buckets + table[0] - table[1];
  for (uint32_t index = table[0] != 0 ? buckets[hash % table[0]] : 0; index != 0; ++index) {
    visit(index);
    if ((hashes[index] & 1) != 0) break;
  }
}

/// Visits each version of a function that the library defines.
template <typename Visit>
void for_each_definition(const LoadedImage& library, const char* name, Visit visit) {
  if (library.is_executable()) return;
  const auto* symbols = reinterpret_cast<const ElfW(Sym)*>(library.tag_address(DT_SYMTAB));
  const auto* names = reinterpret_cast<const char*>(library.tag_address(DT_STRTAB));
  for_each_candidate(library, name, [&](uint32_t index) {
    const ElfW(Sym)& symbol = symbols[index];
    if (symbol.st_shndx != SHN_UNDEF && ELF32_ST_TYPE(symbol.st_info) == STT_FUNC &&
        strcmp(names + symbol.st_name, name) == 0) {
      visit(symbol);
    }
  });
}

/// Whatever the loader binds from now on, lazily or in a library that it loads, finds the hook.
bool redirect_definition(const LoadedImage& library, size_t function) {
  Definition& definition = in_library[function];
  bool allowed = true;
  const format::heap::SymbolName name(kFunctions[function], sizeof(void*));
  for_each_definition(library, name.text, [&](const ElfW(Sym) & symbol) {
    const uintptr_t address = library.loaded.dlpi_addr + symbol.st_value;
    if (definition.real == 0) definition = {address, address, &kFunctions[function]};
    if (address != definition.real) return;
    const ElfW(Addr) value = hook_for(function) - library.loaded.dlpi_addr;
    allowed &= library.overwrite(reinterpret_cast<uintptr_t>(&symbol.st_value), &value, sizeof value);
  });
  return allowed;
}

/// What is bound already lies in the binaries' data: in offset tables, in pointers with an initial value, and
/// in the loader's own variables. No constructor has run, so a word with a function's address points to it.
bool redirect_pointers(const LoadedImage& image, uintptr_t lowest, uintptr_t highest) {
  bool allowed = true;
  for (int index = 0; index < image.loaded.dlpi_phnum; ++index) {
    const ElfW(Phdr)& segment = image.loaded.dlpi_phdr[index];
    if (segment.p_type != PT_LOAD || (segment.p_flags & PF_W) == 0) continue;
    const uintptr_t begin = image.loaded.dlpi_addr + segment.p_vaddr;
    for (uintptr_t slot = begin & ~(sizeof slot - 1); slot < begin + segment.p_filesz; slot += sizeof slot) {
      const uintptr_t value = *reinterpret_cast<const uintptr_t*>(slot);
      if (value < lowest || value > highest) continue;
      size_t function = 0;
      while (function < kFunctionCount && in_library[function].real != value) ++function;
      if (function == kFunctionCount) continue;
      const uintptr_t hook = hook_for(function);
      allowed &= image.overwrite(slot, &hook, sizeof hook);
    }
  }
  return allowed;
}

}  // namespace

bool redirect_libraries(bool with_operators) {
  bool allowed = true;
  // The binaries come in the order in which the loader searches them.
  for_each_binary([&](const LoadedImage& library) {
    for (size_t function = 0; function < kFunctionCount; ++function) {
      if (with_operators || !kFunctions[function].is_operator())
        allowed &= redirect_definition(library, function);
    }
  });
  uintptr_t lowest = UINTPTR_MAX;
  uintptr_t highest = 0;
  for (const Definition& definition : in_library) {
    if (definition.real != 0 && definition.real < lowest) lowest = definition.real;
    if (definition.real > highest) highest = definition.real;
  }
  for_each_binary([&](const LoadedImage& image) { allowed &= redirect_pointers(image, lowest, highest); });
  return allowed;
}

bool redirect_executable(const LoadedImage& executable, const format::heap::Plan& plan) {
  for (size_t index = 0; index < plan.detour_count; ++index) {
    const format::heap::Detour& detour = plan.detours[index];
    const uintptr_t entry = executable.loaded.dlpi_addr + detour.entry;
    const auto room =
        reinterpret_cast<uintptr_t>(cppbench_heap_room) + detour.function * format::heap::kRoomSize;
    in_executable[detour.function] = {entry, room + format::heap::kDisplacedOffset,
                                      &kFunctions[detour.function]};
    if (!executable.overwrite(room, detour.room, sizeof detour.room) ||
        !executable.overwrite(entry, detour.jump, detour.jump_size)) {
      return false;
    }
  }
  return true;
}

uintptr_t library_function(const char* name) {
  uintptr_t address = 0;
  for_each_binary([&](const LoadedImage& library) {
    for_each_definition(library, name, [&](const ElfW(Sym) & symbol) {
      if (address == 0) address = library.loaded.dlpi_addr + symbol.st_value;
    });
  });
  return address;
}

}  // namespace cppbench::probe::heap
