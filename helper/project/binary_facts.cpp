#include "project/binary_facts.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <array>
#include <memory>

#include "support/text.h"

namespace cppbench::project {
namespace {

std::string build_id_among(Elf_Data& notes) {
  GElf_Nhdr note;
  std::size_t name = 0;
  std::size_t content = 0;
  for (std::size_t next = 0; (next = gelf_getnote(&notes, next, &note, &name, &content)) != 0;) {
    const char* bytes = static_cast<const char*>(notes.d_buf);
    if (note.n_type == NT_GNU_BUILD_ID && std::string_view(bytes + name, note.n_namesz).starts_with("GNU"))
      return to_hex({bytes + content, note.n_descsz});
  }
  return "";
}

void note_symbols(Elf* elf, const GElf_Shdr& header, Elf_Data& symbols, BinaryFacts& facts) {
  GElf_Sym symbol;
  for (int index = 0; gelf_getsym(&symbols, index, &symbol) != nullptr; ++index) {
    const char* text = elf_strptr(elf, header.sh_link, symbol.st_name);
    if (text == nullptr || GELF_ST_BIND(symbol.st_info) == STB_WEAK) continue;
    const std::string_view name = text;
    facts.calls_dlopen |= name == "dlopen" || name == "dlmopen" || name == "android_dlopen_ext";
    facts.has_sanitizer |= name == "__asan_init" || name == "__tsan_init" || name == "__msan_init" ||
                           name == "__hwasan_init" || name == "__gcov_init" || name == "llvm_gcov_init" ||
                           name.starts_with("__ubsan_handle_");
  }
}

}  // namespace

BinaryFacts read_binary_facts(const fs::path& path) {
  elf_version(EV_CURRENT);
  const Descriptor file = open_file(path, O_RDONLY);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(file.get(), ELF_C_READ_MMAP, nullptr), elf_end);
  BinaryFacts facts;
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    GElf_Shdr header;
    if (gelf_getshdr(section, &header) == nullptr) continue;
    const bool holds_symbols = header.sh_type == SHT_DYNSYM || header.sh_type == SHT_SYMTAB;
    if (!holds_symbols && header.sh_type != SHT_NOTE) continue;
    Elf_Data* data = elf_getdata(section, nullptr);
    if (data == nullptr) continue;
    if (holds_symbols) {
      note_symbols(elf.get(), header, *data, facts);
    } else if (facts.identity.empty()) {
      facts.identity = build_id_among(*data);
    }
  }
  if (facts.identity.empty()) facts.identity = fingerprint(MappedFile(path).bytes());
  return facts;
}

bool is_elf_file(const fs::path& path) {
  if (!fs::is_regular_file(path)) return false;
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<char, SELFMAG> magic{};
  return read(file.get(), magic.data(), magic.size()) == SELFMAG &&
         std::string_view(magic.data(), magic.size()) == ELFMAG;
}

}  // namespace cppbench::project
