#include "symbols/code/source_line.h"

#include "symbols/catalog.h"

namespace cppbench::symbols {

SourceLine line_in_function(Symbolizer& symbolizer, LocationId location, FunctionId function) {
  Catalog& catalog = symbolizer.catalog();
  Module* module = catalog[location].module;
  const std::uint64_t address = catalog[location].address;
  DebugInfo* info = module != nullptr ? module->debug_info() : nullptr;
  if (info == nullptr) return {};

  SourceLine found;
  LineTable* lines = info->lines_at(address);
  if (const LineRow* row = lines != nullptr ? lines->find(address) : nullptr)
    found = {lines->file(row->file), row->line};
  const InlineTree* tree = module->function_at(address);
  for (std::uint32_t node = tree != nullptr ? tree->innermost_at(address) : 0; node != 0;
       node = tree->nodes()[node].parent) {
    const Die& call = tree->nodes()[node].die;
    if (catalog.namer().of_inlined(*module, call) == function) break;
    found = {info->file_of(call, DW_AT_call_file),
             static_cast<std::uint32_t>(call.number(DW_AT_call_line).value_or(0))};
  }
  if (found.file.empty() || found.line == 0) return {};
  return {catalog.namer().paths().of(found.file).shown, found.line};
}

}  // namespace cppbench::symbols
