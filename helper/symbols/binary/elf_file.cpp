#include "symbols/binary/elf_file.h"

#include <elfutils/libdwelf.h>
#include <fcntl.h>

#include "recording/platform.h"
#include "support/text.h"

namespace cppbench::symbols {

std::unique_ptr<ElfFile> ElfFile::open(const fs::path& path) {
  // Paths come from recordings, and opening a pipe or a device could block or have effects.
  std::error_code error;
  if (!fs::is_regular_file(path, error)) return nullptr;
  const Descriptor descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!descriptor) return nullptr;
  elf_version(EV_CURRENT);
  std::unique_ptr<ElfFile> file(new ElfFile);
  file->path_ = path;
  file->elf_ = elf_begin(descriptor.get(), ELF_C_READ_MMAP, nullptr);
  if (!file->read_headers() || elf_cntl(file->elf_, ELF_C_FDREAD) != 0) return nullptr;
  return file;
}

std::unique_ptr<ElfFile> ElfFile::from_bytes(std::string bytes) {
  elf_version(EV_CURRENT);
  std::unique_ptr<ElfFile> file(new ElfFile);
  file->owned_bytes_ = std::move(bytes);
  file->elf_ = elf_memory(file->owned_bytes_.data(), file->owned_bytes_.size());
  return file->read_headers() ? std::move(file) : nullptr;
}

ElfFile::~ElfFile() { elf_end(elf_); }

bool ElfFile::read_headers() {
  if (!gelf_getehdr(elf_, &header_) || header_.e_ident[EI_DATA] != ELFDATA2LSB) return false;
  if (header_.e_type != ET_EXEC && header_.e_type != ET_DYN) return false;

  std::size_t names = 0;
  elf_getshdrstrndx(elf_, &names);
  for (Elf_Scn* handle = elf_nextscn(elf_, nullptr); handle; handle = elf_nextscn(elf_, handle)) {
    GElf_Shdr header;
    const char* name = gelf_getshdr(handle, &header) ? elf_strptr(elf_, names, header.sh_name) : nullptr;
    if (!name) continue;
    sections_.push_back({name, header, handle});
    if (header.sh_flags & SHF_EXECINSTR) code_sections_.push_back(sections_.back());
  }
  GElf_Phdr segment;
  for (int index = 0; gelf_getphdr(elf_, index, &segment); ++index) {
    if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X)) code_segments_.push_back(segment);
  }
  return true;
}

std::string_view ElfFile::bytes() const {
  std::size_t size = 0;
  const char* data = elf_rawfile(elf_, &size);
  return {data, size};
}

std::string ElfFile::build_id() const {
  const void* id = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(elf_, &id);
  return size > 0 ? to_hex({static_cast<const char*>(id), static_cast<std::size_t>(size)}) : "";
}

recording::Architecture ElfFile::architecture() const {
  return recording::architecture_of_machine(header_.e_machine);
}

bool ElfFile::is_statically_linked() const {
  const Section* dynamic = section(".dynamic");
  if (!dynamic) return true;
  Elf_Data* data = elf_getdata(dynamic->handle, nullptr);
  bool is_program = false;
  GElf_Dyn entry;
  for (int index = 0; gelf_getdyn(data, index, &entry); ++index) {
    if (entry.d_tag == DT_NEEDED) return false;
    is_program |= entry.d_tag == DT_FLAGS_1 && (entry.d_un.d_val & DF_1_PIE);
  }
  return is_program;
}

bool ElfFile::has_code() const {
  return code_sections_.empty() ? !code_segments_.empty() : code_sections_[0].header.sh_type != SHT_NOBITS;
}

const ElfFile::Section* ElfFile::section(std::string_view name) const {
  for (const Section& section : sections_) {
    if (section.name == name && section.header.sh_type != SHT_NOBITS) return &section;
  }
  return nullptr;
}

const ElfFile::Section* ElfFile::code_section_at(std::uint64_t address) const {
  for (const Section& section : code_sections_) {
    if (section.range().contains(address)) return &section;
  }
  return nullptr;
}

std::string_view ElfFile::contents(const Section* section) {
  const Elf_Data* data = section ? elf_rawdata(section->handle, nullptr) : nullptr;
  return data && data->d_buf ? std::string_view(static_cast<const char*>(data->d_buf), data->d_size) : "";
}

std::optional<std::uint64_t> ElfFile::address_of_offset(std::uint64_t file_offset) const {
  for (const GElf_Phdr& segment : code_segments_) {
    const std::uint64_t inside = file_offset - segment.p_offset;
    if (inside < segment.p_filesz) return segment.p_vaddr + inside;
  }
  return std::nullopt;
}

std::string_view ElfFile::code_at(std::uint64_t address) const {
  const std::string_view file = bytes();
  for (const GElf_Phdr& segment : code_segments_) {
    if (segment.p_offset > file.size()) continue;
    const std::string_view code = file.substr(segment.p_offset, segment.p_filesz);
    if (address - segment.p_vaddr < code.size()) return code.substr(address - segment.p_vaddr);
  }
  return {};
}

}  // namespace cppbench::symbols
