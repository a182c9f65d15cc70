#include "device/build_id.h"

#include <fcntl.h>
#include <gelf.h>

#include <memory>

#include "support/text.h"

namespace cppbench::device {
namespace {

std::string build_id_among(Elf_Data* notes) {
  GElf_Nhdr note{};
  std::size_t name = 0;
  std::size_t content = 0;
  for (std::size_t at = 0; (at = gelf_getnote(notes, at, &note, &name, &content)) != 0;) {
    const std::string_view bytes(static_cast<const char*>(notes->d_buf), notes->d_size);
    if (note.n_type == NT_GNU_BUILD_ID && bytes.substr(name, note.n_namesz).starts_with(ELF_NOTE_GNU))
      return to_hex(bytes.substr(content, note.n_descsz));
  }
  return {};
}

}  // namespace

std::string build_id_of(const fs::path& file) {
  const Descriptor input(open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_begin(input.get(), ELF_C_READ, nullptr), elf_end);
  GElf_Phdr segment{};
  for (int index = 0; gelf_getphdr(elf.get(), index, &segment) != nullptr; ++index) {
    if (segment.p_type != PT_NOTE) continue;
    std::string id = build_id_among(elf_getdata_rawchunk(elf.get(), segment.p_offset, segment.p_filesz,
                                                         segment.p_align == 8 ? ELF_T_NHDR8 : ELF_T_NHDR));
    if (!id.empty()) return id;
  }
  return {};
}

}  // namespace cppbench::device
