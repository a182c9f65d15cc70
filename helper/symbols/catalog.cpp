#include "symbols/catalog.h"

#include <array>

namespace cppbench::symbols {
namespace {

bool is_thread_start(std::string_view symbol) {
  constexpr std::array<std::string_view, 13> kNames{
      "main",           "__wrap_main",  "_start",         "__libc_start_main",      "__libc_start_call_main",
      "__libc_init",    "start_thread", "__start_thread", "_ZL15__pthread_startPv", "_dl_start",
      "_dl_start_user", "kthread",      "__start_context"};
  return std::find(kNames.begin(), kNames.end(), symbol.substr(0, symbol.find(".cold"))) != kNames.end();
}

}  // namespace

Catalog::Catalog(BinarySearch search) : search_(std::move(search)) {}

Module& Catalog::module(const std::string& path, const std::string& build_id) {
  Module*& module = modules_by_name_[{path, comparable_build_id(build_id)}];
  if (!module) module = &modules_.emplace_back(path, build_id, sources_);
  return *module;
}

LocationId Catalog::location_in(Module& module, std::uint64_t address) {
  const auto [entry, is_new] = by_place_.try_emplace({&module, address}, locations_.size());
  if (is_new) {
    Location& location = locations_.emplace_back(Location{&module, address});
    location.symbol = module.symbols().find(address);
    location.starts_thread = location.symbol && is_thread_start(location.symbol->name);
  }
  return entry->second;
}

LocationId Catalog::location_named(FunctionId function) {
  const auto [entry, is_new] = by_place_.try_emplace({nullptr, function}, locations_.size());
  if (is_new) locations_.push_back({.functions = {function}});
  return entry->second;
}

std::span<const FunctionId> Catalog::functions_at(LocationId id) {
  Location& location = locations_.at(id);
  std::vector<FunctionId>& functions = location.functions;
  if (!functions.empty()) return functions;
  Module& module = *location.module;
  if (const InlineTree* tree = module.function_at(location.address)) {
    for (std::uint32_t node = tree->innermost_at(location.address); node != 0;
         node = tree->nodes()[node].parent) {
      functions.push_back(namer_.of_inlined(module, tree->nodes()[node].die));
    }
  }
  functions.push_back(namer_.at(module, location.address));
  std::reverse(functions.begin(), functions.end());
  functions.erase(std::unique(functions.begin(), functions.end()), functions.end());
  return functions;
}

const FrameRule* Catalog::frame_rule(LocationId id) {
  Location& location = locations_[id];
  if (!location.rule)
    location.rule = location.module ? location.module->frame_rule(location.address) : nullptr;
  return *location.rule;
}

}  // namespace cppbench::symbols
