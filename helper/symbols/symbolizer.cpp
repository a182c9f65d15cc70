#include "symbols/symbolizer.h"

#include "symbols/catalog.h"

namespace cppbench::symbols {

Symbolizer::Symbolizer(BinarySearch search) : catalog_(std::make_unique<Catalog>(std::move(search))) {}
Symbolizer::~Symbolizer() = default;

const Function& Symbolizer::function(FunctionId id) const { return catalog_->namer().functions()[id]; }
std::size_t Symbolizer::function_count() const { return catalog_->namer().functions().size(); }

std::span<const FunctionId> Symbolizer::functions_at(LocationId location) {
  return catalog_->functions_at(location);
}

FunctionId Symbolizer::hooked_function(const recording::HookedFunction& hooked) {
  return catalog_->namer().at(catalog_->module(hooked.module_path, hooked.build_id), hooked.address);
}

std::vector<std::string> Symbolizer::warnings() const {
  std::vector<std::string> warnings;
  for (const Module& module : catalog_->modules()) {
    if (std::optional<std::string> warning = module.warning()) warnings.push_back(std::move(*warning));
  }
  return warnings;
}

}  // namespace cppbench::symbols
