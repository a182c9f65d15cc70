// Gives the input to each parser of the symbols stage that is ours rather than libdw's.

#include "symbols/code/data_flow.h"
#include "symbols/dwarf/line_table.h"
#include "symbols/names/mangling.h"
#include "symbols/names/short_name.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace cppbench::symbols;
  using cppbench::recording::Architecture;
  const std::string_view input(reinterpret_cast<const char*>(data), size);

  LineTable lines({input, input, input}, 0, "/source", [](std::uint64_t) { return true; });
  for (const std::uint64_t address : lines.row_starts({0, 256})) {
    if (const LineRow* row = lines.find(address)) lines.file(row->file);
  }
  short_name(source_symbol(input));
  for (const Architecture architecture : {Architecture::x86_64, Architecture::aarch64}) {
    for (const Instruction& one : disassemble(architecture, input.substr(0, 64), 0))
      data_flow(architecture, one);
  }
  return 0;
}
