#pragma once

#include <gelf.h>

#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "recording/events.h"
#include "support/files.h"
#include "symbols/binary/range_index.h"

namespace cppbench::symbols {

/// The little-endian number at an offset, if the bytes reach that far.
template <typename Number>
std::optional<Number> number_at(std::string_view bytes, std::uint64_t offset) {
  if (offset > bytes.size() || bytes.size() - offset < sizeof(Number)) return std::nullopt;
  Number value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

/// A linked program or library, or its separate debug file. It holds no descriptor.
class ElfFile {
 public:
  struct Section {
    std::string_view name;
    GElf_Shdr header;
    Elf_Scn* handle;

    AddressRange range() const { return {header.sh_addr, header.sh_addr + header.sh_size}; }
    bool is_plt() const { return name.starts_with(".plt") || name == ".iplt"; }
  };

  /// Both give null for anything else, and for a file that cannot be read.
  static std::unique_ptr<ElfFile> open(const fs::path& path);
  static std::unique_ptr<ElfFile> from_bytes(std::string bytes);

  ElfFile(const ElfFile&) = delete;
  ~ElfFile();

  Elf* handle() const { return elf_; }
  const fs::path& path() const { return path_; }
  std::string_view bytes() const;
  std::string build_id() const;
  recording::Architecture architecture() const;
  std::uint64_t entry_point() const { return header_.e_entry; }
  /// It needs no other library, so the C library is a part of it.
  bool is_statically_linked() const;
  /// False for a debug file, whose code was taken out.
  bool has_code() const;
  bool has_dwarf() const { return section(".debug_info") || section(".zdebug_info"); }

  const std::vector<Section>& sections() const { return sections_; }
  const Section* section(std::string_view name) const;
  const Section* code_section_at(std::uint64_t address) const;
  static std::string_view contents(const Section* section);

  std::optional<std::uint64_t> address_of_offset(std::uint64_t file_offset) const;
  /// The bytes from an address to the end of its executable segment.
  std::string_view code_at(std::uint64_t address) const;

 private:
  ElfFile() = default;
  bool read_headers();

  fs::path path_;
  std::string owned_bytes_;
  Elf* elf_ = nullptr;
  GElf_Ehdr header_{};
  std::vector<Section> sections_;
  std::vector<Section> code_sections_;
  std::vector<GElf_Phdr> code_segments_;
};

}  // namespace cppbench::symbols
