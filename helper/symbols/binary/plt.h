#pragma once

#include <string_view>
#include <vector>

#include "symbols/binary/elf_file.h"

namespace cppbench::symbols {

struct PltStub {
  AddressRange range;
  std::string_view name;       // of the function that it jumps to
  std::uint64_t resolver = 0;  // instead of a name: the address of an ifunc in the same file
};

/// Linkers lay stubs out in different ways, so each is named by the GOT slot that it jumps through.
std::vector<PltStub> plt_stubs(const ElfFile& file);

}  // namespace cppbench::symbols
