#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "symbols/module.h"
#include "symbols/names/dwarf_names.h"
#include "symbols/names/function_table.h"
#include "symbols/names/source_paths.h"

namespace cppbench::symbols {

/// Decides which source function a piece of code is. docs/symbols.md gives the rules.
class FunctionNamer {
 public:
  explicit FunctionNamer(const std::vector<fs::path>& source_roots);

  const FunctionTable& functions() const { return functions_; }
  SourcePaths& paths() { return paths_; }

  /// The compiled function that holds the address.
  FunctionId at(Module& module, std::uint64_t address);
  FunctionId of_inlined(Module& module, const Die& call);
  FunctionId of_named_frame(const recording::NamedFrame& frame);
  FunctionId of_generated(const recording::GeneratedCode& code);
  /// All the code without a name in one module, or in a place such as "[unknown]".
  FunctionId unnamed_in(const std::string& module_name);

 private:
  FunctionId of_entry(Module& module, const Die& entry);
  FunctionId of_symbol(Module& module, const Symbol& symbol);
  Function describe(const Module& module, std::string full_name, std::string_view shown,
                    const SourcePath& file);
  DwarfNames& names_in(Module& module);

  std::vector<std::string> source_roots_;
  SourcePaths paths_;
  FunctionTable functions_;
  std::unordered_map<const void*, FunctionId> known_;  // by entry or symbol
  std::unordered_map<const Module*, DwarfNames> dwarf_names_;
};

}  // namespace cppbench::symbols
