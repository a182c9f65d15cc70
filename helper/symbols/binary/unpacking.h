#pragma once

#include <memory>

#include "symbols/binary/elf_file.h"

namespace cppbench::symbols {

/// The ELF file inside .gnu_debugdata, which holds symbols and sometimes .debug_frame. Null if it is damaged.
std::unique_ptr<ElfFile> unpack_mini_debug_info(const ElfFile& file);

/// A copy in memory with its zstd sections unpacked, which libelf before 0.189 cannot do.
/// Null if the file has none.
std::unique_ptr<ElfFile> unpack_zstd_sections(const ElfFile& file);

}  // namespace cppbench::symbols
