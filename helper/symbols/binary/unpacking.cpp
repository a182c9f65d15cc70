#include "symbols/binary/unpacking.h"

#include <lzma.h>
#include <zstd.h>

#include <array>

namespace cppbench::symbols {
namespace {

constexpr std::uint64_t kLargestMiniDebugInfo = 1ULL << 30;
constexpr std::uint64_t kLargestDebugSection = 1ULL << 32;
constexpr Elf64_Word kZstdCompression = 2;

}  // namespace

std::unique_ptr<ElfFile> unpack_mini_debug_info(const ElfFile& file) {
  const std::string_view packed = ElfFile::contents(file.section(".gnu_debugdata"));
  lzma_stream stream = LZMA_STREAM_INIT;
  stream.next_in = reinterpret_cast<const std::uint8_t*>(packed.data());
  stream.avail_in = packed.size();
  lzma_ret status = lzma_stream_decoder(&stream, kLargestMiniDebugInfo, 0);
  std::string bytes;
  std::array<char, 65536> block;
  while (status == LZMA_OK && bytes.size() < kLargestMiniDebugInfo) {
    stream.next_out = reinterpret_cast<std::uint8_t*>(block.data());
    stream.avail_out = block.size();
    status = lzma_code(&stream, LZMA_FINISH);
    bytes.append(block.data(), block.size() - stream.avail_out);
  }
  lzma_end(&stream);
  return status == LZMA_STREAM_END ? ElfFile::from_bytes(std::move(bytes)) : nullptr;
}

std::unique_ptr<ElfFile> unpack_zstd_sections(const ElfFile& file) {
  const auto file_header = number_at<Elf64_Ehdr>(file.bytes(), 0);
  if (!file_header || file_header->e_ident[EI_CLASS] != ELFCLASS64) return nullptr;
  std::string copy;
  for (const ElfFile::Section& section : file.sections()) {
    if (!(section.header.sh_flags & SHF_COMPRESSED)) continue;
    std::string_view packed = ElfFile::contents(&section);
    const auto packing = number_at<Elf64_Chdr>(packed, 0);
    if (!packing || packing->ch_type != kZstdCompression || packing->ch_size > kLargestDebugSection) continue;
    packed.remove_prefix(sizeof(Elf64_Chdr));
    if (copy.empty()) copy = file.bytes();

    Elf64_Shdr header = section.header;
    header.sh_flags &= ~SHF_COMPRESSED;
    header.sh_offset = copy.size();
    header.sh_size = packing->ch_size;
    header.sh_addralign = 1;
    copy.resize(copy.size() + header.sh_size);
    if (ZSTD_decompress(&copy[header.sh_offset], header.sh_size, packed.data(), packed.size()) !=
        header.sh_size) {
      return nullptr;
    }
    copy.replace(file_header->e_shoff + elf_ndxscn(section.handle) * sizeof header, sizeof header,
                 reinterpret_cast<const char*>(&header), sizeof header);
  }
  return copy.empty() ? nullptr : ElfFile::from_bytes(std::move(copy));
}

}  // namespace cppbench::symbols
