#include "symbols/symbolizer.h"

#include <fmt/format.h>

#include <set>

#include "support/warnings/symbols.h"
#include "symbols/catalog.h"
#include "symbols/names/mangling.h"
#include "symbols/names/short_name.h"

namespace cppbench::symbols {
namespace {

/// Another function that the compiler or the linker folded into the code at a location.
std::optional<std::string> folded_into(const Location& location, const Function& charged) {
  // Destructors that add nothing share their base's code, and the C library gives its functions several
  // names.
  if (charged.origin != Origin::user || charged.file.empty() || charged.name.find('~') != std::string::npos) {
    return std::nullopt;
  }
  const auto name_of = [](const Symbol& symbol) {
    return short_name(readable_symbol(source_symbol(symbol.name)));
  };
  const std::span<const Symbol> aliases = location.module->symbols().aliases(*location.symbol);
  if (aliases.size() < 2) return std::nullopt;
  std::set<std::string> names;
  for (const Symbol& alias : aliases) names.insert(name_of(alias));
  if (names.size() < 2) return std::nullopt;
  names.erase(charged.name);
  return *names.begin();
}

std::optional<Warning> folding_warning(Catalog& catalog) {
  std::set<const Symbol*> seen;
  std::vector<std::pair<std::string, std::string>> examples;
  for (const Location& location : catalog.locations()) {
    if (!location.symbol || location.functions.empty() || !seen.insert(location.symbol).second) continue;
    const Function& charged = catalog.namer().functions()[location.functions[0]];
    if (const auto other = folded_into(location, charged)) {
      examples.emplace_back(*other, charged.name);
    }
  }
  if (examples.empty()) return std::nullopt;
  return warnings::kFunctionsFolded(
      examples[0].first, examples[0].second,
      examples.size() > 1 ? fmt::format(" {} more were folded so.", examples.size() - 1) : "");
}

}  // namespace

Symbolizer::Symbolizer(BinarySearch search) : catalog_(std::make_unique<Catalog>(std::move(search))) {}
Symbolizer::~Symbolizer() = default;

const Function& Symbolizer::function(FunctionId id) const { return catalog_->namer().functions()[id]; }
std::size_t Symbolizer::function_count() const { return catalog_->namer().functions().size(); }

std::span<const FunctionId> Symbolizer::functions_at(LocationId location) {
  return catalog_->functions_at(location);
}

FunctionId Symbolizer::hooked_function(const recording::HookedFunction& hooked) {
  Module& module = catalog_->module(hooked.module_path, hooked.build_id);
  // With lld, --wrap=main also redirects the address that main() gives its own hooks. The probe has no hooks.
  const Symbol* symbol = module.symbols().find(hooked.address);
  const Symbol* main =
      symbol && symbol->name == "__wrap_main" ? module.symbols().named("main", *symbol) : nullptr;
  return catalog_->namer().at(module, main ? main->range.begin : hooked.address);
}

Warnings Symbolizer::warnings() const {
  Warnings warnings;
  for (const Module& module : catalog_->modules()) {
    if (std::optional<Warning> warning = module.warning()) warnings.push_back(std::move(*warning));
  }
  if (std::optional<Warning> warning = folding_warning(*catalog_)) warnings.push_back(std::move(*warning));
  return warnings;
}

}  // namespace cppbench::symbols
