#include "agent/record/elf_file.h"

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "agent/system.h"

namespace cppbench::agent {
namespace {

#if defined(__x86_64__)
constexpr int kOwnMachine = EM_X86_64;
#elif defined(__i386__)
constexpr int kOwnMachine = EM_386;
#elif defined(__aarch64__)
constexpr int kOwnMachine = EM_AARCH64;
#else
constexpr int kOwnMachine = EM_ARM;
#endif

template <typename Part>
bool read_part(const Descriptor& file, std::uint64_t offset, Part& part) {
  return pread64(file.get(), &part, sizeof part, static_cast<off64_t>(offset)) == sizeof part;
}

/// A mapping may be of a device, which must not be opened.
Descriptor open_elf(const std::string& path, Elf32_Ehdr& header) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file || !read_part(file, 0, header) || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return {};
  return file;
}

std::string build_id_among_notes(const Descriptor& file, std::uint64_t offset, std::uint64_t end) {
  const auto padded = [](std::uint64_t size) { return (size + 3) / 4 * 4; };
  struct {
    Elf32_Nhdr header;
    char name[4];
  } note{};
  for (; offset < end && read_part(file, offset, note);
       offset += sizeof note.header + padded(note.header.n_namesz) + padded(note.header.n_descsz)) {
    unsigned char id[64];
    const std::size_t size = note.header.n_descsz;
    if (note.header.n_type != NT_GNU_BUILD_ID || std::memcmp(note.name, "GNU", 4) != 0 || size > sizeof id)
      continue;
    if (pread64(file.get(), id, size, static_cast<off64_t>(offset + sizeof note)) !=
        static_cast<ssize_t>(size))
      break;
    constexpr std::string_view kDigits = "0123456789abcdef";
    std::string hex;
    for (std::size_t index = 0; index < size; ++index)
      hex += {kDigits[id[index] >> 4], kDigits[id[index] & 15]};
    return hex;
  }
  return {};
}

template <typename FileHeader, typename Segment>
std::string build_id_among_segments(const Descriptor& file) {
  FileHeader header{};
  Segment segment{};
  if (!read_part(file, 0, header)) return {};
  for (unsigned index = 0; index < header.e_phnum; ++index) {
    if (!read_part(file, header.e_phoff + index * sizeof segment, segment)) break;
    if (segment.p_type != PT_NOTE) continue;
    std::string id = build_id_among_notes(file, segment.p_offset, segment.p_offset + segment.p_filesz);
    if (!id.empty()) return id;
  }
  return {};
}

}  // namespace

int machine_of(const std::string& path) {
  Elf32_Ehdr header{};
  return open_elf(path, header) ? header.e_machine : kOwnMachine;
}

std::string build_id_of(const std::string& path) {
  Elf32_Ehdr header{};
  const Descriptor file = open_elf(path, header);
  if (!file) return {};
  return header.e_ident[EI_CLASS] == ELFCLASS64 ? build_id_among_segments<Elf64_Ehdr, Elf64_Phdr>(file)
                                                : build_id_among_segments<Elf32_Ehdr, Elf32_Phdr>(file);
}

std::string_view vdso_image() {
  const auto* header = reinterpret_cast<const ElfW(Ehdr)*>(getauxval(AT_SYSINFO_EHDR));
  if (header == nullptr) return {};
  // The section headers come last.
  return {reinterpret_cast<const char*>(header),
          static_cast<std::size_t>(header->e_shoff) + std::size_t{header->e_shnum} * header->e_shentsize};
}

}  // namespace cppbench::agent
