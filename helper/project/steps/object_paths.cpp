#include "project/steps/object_paths.h"

#include <gelf.h>

#include <memory>
#include <vector>

namespace cppbench::project {
namespace {

// The smallest piece in which a compiler copies a long string. Cut anywhere, a name of eight letters leaves
// one.
constexpr std::size_t kSmallestPiece = 4;

/// Empty for a file that is not ELF.
std::vector<GElf_Shdr> section_headers(std::string& object) {
  elf_version(EV_CURRENT);
  const std::unique_ptr<Elf, int (*)(Elf*)> elf(elf_memory(object.data(), object.size()), elf_end);
  std::vector<GElf_Shdr> headers;
  GElf_Shdr header{};
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(elf.get(), section)) != nullptr;) {
    if (gelf_getshdr(section, &header) != nullptr) headers.push_back(header);
  }
  return headers;
}

/// Instructions and the pools of constants hold pieces of strings. Other sections hold whole ones.
bool holds_whole_strings(const GElf_Shdr& section) {
  return section.sh_type != SHT_NOBITS && (section.sh_flags & SHF_EXECINSTR) == 0 &&
         (section.sh_flags & (SHF_MERGE | SHF_STRINGS)) != SHF_MERGE;
}

}  // namespace

bool is_lto_object(std::string& object) {
  return section_headers(object).empty() || object.find(".gnu.lto_") != std::string::npos ||
         object.find(".llvm.lto") != std::string::npos;
}

bool rename_folder(std::string& object, std::string_view from, std::string_view to) {
  for (const GElf_Shdr& section : section_headers(object)) {
    if (!holds_whole_strings(section)) continue;
    const std::string_view up_to_end =
        std::string_view(object).substr(0, section.sh_offset + section.sh_size);
    for (std::size_t at = section.sh_offset; (at = up_to_end.find(from, at)) != std::string::npos;
         at += to.size())
      to.copy(&object[at], to.size());
  }
  for (std::size_t start = 0; start + kSmallestPiece <= from.size(); ++start) {
    if (object.find(from.substr(start, kSmallestPiece)) != std::string::npos) return false;
  }
  return true;
}

}  // namespace cppbench::project
