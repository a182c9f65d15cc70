#include "project/binary_facts.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <array>
#include <memory>

#include "support/text.h"

namespace cppbench::project {
namespace {

void note_symbols(Elf* elf, const GElf_Shdr& header, Elf_Data& symbols, BinaryFacts& facts) {
  GElf_Sym symbol;
  for (int index = 0; gelf_getsym(&symbols, index, &symbol) != nullptr; ++index) {
    const char* text = elf_strptr(elf, header.sh_link, symbol.st_name);
    if (text == nullptr || GELF_ST_BIND(symbol.st_info) == STB_WEAK) continue;
    const std::string_view name = text;
    facts.calls_dlopen |= name == "dlopen" || name == "dlmopen" || name == "android_dlopen_ext";
    facts.starts_programs |=
        name == "system" || name == "popen" || starts_with_any(name, {"execl", "execv", "posix_spawn"});
    facts.has_sanitizer |= name == "__asan_init" || name == "__tsan_init" || name == "__msan_init" ||
                           name == "__hwasan_init" || name == "__gcov_init" || name == "llvm_gcov_init" ||
                           name.starts_with("__ubsan_handle_");
  }
}

std::unique_ptr<Elf, int (*)(Elf*)> mapped_elf(const Descriptor& file) {
  elf_version(EV_CURRENT);
  return {elf_begin(file.get(), ELF_C_READ_MMAP, nullptr), elf_end};
}

}  // namespace

BinaryFacts read_binary_facts(const fs::path& path) {
  const Descriptor file = open_file(path, O_RDONLY);
  const auto elf = mapped_elf(file);
  BinaryFacts facts;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr) continue;
    if (header.sh_type != SHT_DYNSYM && header.sh_type != SHT_SYMTAB) continue;
    if (Elf_Data* data = elf_getdata(section, nullptr)) note_symbols(elf.get(), header, *data, facts);
  }
  const void* id = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(elf.get(), &id);
  facts.identity = size > 0 ? to_hex({static_cast<const char*>(id), static_cast<std::size_t>(size)})
                            : fingerprint(MappedFile(path).bytes());
  return facts;
}

std::set<std::pair<std::uint64_t, std::uint64_t>> read_function_places(const fs::path& path) {
  const Descriptor file = open_file(path, O_RDONLY);
  const auto elf = mapped_elf(file);
  std::set<std::pair<std::uint64_t, std::uint64_t>> places;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
    GElf_Sym symbol;
    Elf_Data* symbols = elf_getdata(section, nullptr);
    for (int index = 0; gelf_getsym(symbols, index, &symbol) != nullptr; ++index)
      if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC) places.emplace(symbol.st_value, symbol.st_size);
  }
  return places;
}

std::string read_constants(const fs::path& path) {
  const Descriptor file = open_file(path, O_RDONLY);
  const auto elf = mapped_elf(file);
  std::string bytes;
  std::size_t names = 0;
  if (elf_getshdrstrndx(elf.get(), &names) != 0) return bytes;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header;
    const char* name =
        gelf_getshdr(section, &header) != nullptr ? elf_strptr(elf.get(), names, header.sh_name) : nullptr;
    if (name == nullptr || header.sh_type != SHT_PROGBITS || !starts_with_any(name, {".rodata", ".data"}))
      continue;
    if (const Elf_Data* data = elf_rawdata(section, nullptr))
      bytes.append(static_cast<const char*>(data->d_buf), data->d_size);
  }
  return bytes;
}

bool is_elf_file(const fs::path& path) {
  if (!fs::is_regular_file(path)) return false;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, SELFMAG> magic{};
  return read(file.get(), magic.data(), magic.size()) == SELFMAG &&
         std::string_view(magic.data(), magic.size()) == ELFMAG;
}

}  // namespace cppbench::project
