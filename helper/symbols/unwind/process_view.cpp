#include "symbols/unwind/process_view.h"

namespace cppbench::symbols {

std::optional<LocationId> ProcessView::locate(std::uint64_t address) const {
  const MappedCode* mapping = process.mappings.find(address);
  if (!mapping) mapping = kernel.mappings.find(address);
  // A file comes first: whatever a JIT map says, code in a mapped file was not generated.
  if (mapping && mapping->module) {
    Module& module = *mapping->module;
    return catalog.location_in(module, module.address_of(address, mapping->start, mapping->file_offset));
  }
  if (const std::shared_ptr<CodeBlock>* found = process.generated.find(address)) {
    CodeBlock& block = **found;
    if (!block.location) block.location = catalog.location_named(catalog.namer().of_generated(block.code));
    return block.location;
  }
  return mapping ? std::optional(unnamed("[unknown in anonymous memory]")) : std::nullopt;
}

LocationId ProcessView::unnamed(const std::string& place) const {
  return catalog.location_named(catalog.namer().unnamed_in(place));
}

}  // namespace cppbench::symbols
