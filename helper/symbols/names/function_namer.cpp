#include "symbols/names/function_namer.h"

#include <fmt/format.h>

#include "symbols/names/mangling.h"
#include "symbols/names/origin.h"
#include "symbols/names/short_name.h"

namespace cppbench::symbols {
namespace {

/// A compiled instance can have a linkage name that its inlined copies lack, unless the function is external.
std::string mangled_name_of(const Die& entry) {
  const bool is_instance = entry.has(DW_AT_abstract_origin) && !entry.holder_of(DW_AT_external);
  const Die start = is_instance ? entry.origin() : entry;
  for (const unsigned attribute : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name}) {
    const std::string_view name = start.holder_of(attribute).text(attribute);
    if (name.starts_with("_Z")) return source_symbol(name);
  }
  return "";
}

/// A C function, main(), one that the compiler made, or one whose parameters the unit does not describe.
bool has_plain_name(const Die& entry, DebugInfo& info, DwarfNames& names) {
  const Die declaration = entry.declaration();
  if (!info.is_cpp(declaration) || !info.index_of(declaration).has_types()) return true;
  if (names.scope_of(entry).is_class() || entry.name().ends_with('>')) return false;
  return entry.holder_of(DW_AT_external) || entry.holder_of(DW_AT_artificial) ||
         !entry.holder_of(DW_AT_decl_line);
}

/// Such a name means another function in each unit, though the template is the same.
bool is_instance_for_one_unit(std::string_view name) {
  return name.find("$_") != std::string_view::npos ||
         name.find("(anonymous namespace)", name.find('<')) != std::string_view::npos ||
         name.find("{anonymous}") != std::string_view::npos;
}

/// glibc defines malloc as __libc_malloc.
std::string public_alias(Module& module, const std::string& name) {
  const Symbol* symbol = name.starts_with('_') ? module.symbols().named(name, {}) : nullptr;
  const Symbol* best = symbol ? module.symbols().find(symbol->range.begin) : nullptr;
  const bool is_public = best && best->binding != Symbol::Binding::local && !best->name.starts_with('_');
  return is_public ? std::string(best->name) : name;
}

/// In a static program with debug information, a C function that has none is taken for the C library's.
bool is_linked_in_runtime(Module& module, const Symbol& symbol) {
  return module.debug_info() && module.file() && module.file()->is_statically_linked() &&
         !module.debug_info()->lines_at(symbol.range.begin) && symbol.name != "main";
}

}  // namespace

FunctionNamer::FunctionNamer(const std::vector<fs::path>& source_roots) {
  for (const fs::path& root : source_roots) {
    std::error_code error;
    const fs::path real = fs::canonical(root, error);
    source_roots_.push_back((error ? root : real) / "");
  }
}

DwarfNames& FunctionNamer::names_in(Module& module) {
  return dwarf_names_.try_emplace(&module, *module.debug_info(), paths_).first->second;
}

FunctionId FunctionNamer::at(Module& module, std::uint64_t address) {
  const Symbol* symbol = module.symbols().find(address);
  if (symbol && stands_for_another(symbol->name)) {
    if (const Symbol* target = module.symbols().named(source_symbol(symbol->name), *symbol)) {
      symbol = target;
      address = target->range.begin;
    }
  }
  const InlineTree* function = module.function_at(address);
  const Die entry = function ? names_in(module).source_function(function->nodes()[0].die) : Die();
  // The entries of assembly code and of -gline-tables-only say less than the symbol.
  // GCC gives a lambda's body no line, and marks it as the compiler's own work, whether it is inlined or not.
  const bool says_more =
      entry.holder_of(DW_AT_decl_line) || !mangled_name_of(entry).empty() ||
      (entry.holder_of(DW_AT_artificial) && (entry.origin() || names_in(module).scope_of(entry).is_class()));
  if (symbol && !says_more) return of_symbol(module, *symbol);
  return says_more || !entry.name().empty() ? of_entry(module, entry) : unnamed_in(module.name());
}

FunctionId FunctionNamer::of_inlined(Module& module, const Die& call) {
  const Die function = names_in(module).source_function(call.origin());
  return function.name().empty() && mangled_name_of(function).empty() ? unnamed_in(module.name())
                                                                      : of_entry(module, function);
}

FunctionId FunctionNamer::of_entry(Module& module, const Die& entry) {
  if (const auto known = known_.find(entry.position()); known != known_.end()) return known->second;
  DebugInfo& info = *module.debug_info();
  DwarfNames& names = names_in(module);

  // An implicit member and GCC's lambdas are placed only by their class.
  Die placed = entry;
  if (!entry.holder_of(DW_AT_decl_line) && names.scope_of(entry).is_class()) placed = names.scope_of(entry);
  const SourcePath& file = paths_.of(info.file_of(placed.holder_of(DW_AT_decl_file), DW_AT_decl_file));
  const std::uint32_t line = placed.holder_of(DW_AT_decl_line).number(DW_AT_decl_line).value_or(0);

  const std::string mangled = mangled_name_of(entry);
  const std::optional<std::string> demangled = demangle(mangled);
  const bool is_plain = mangled.empty() && has_plain_name(entry, info, names);
  FunctionKey key{demangled.value_or(mangled), file.identity};
  if (is_plain) {
    key.name = entry.name();
  } else if (mangled.empty()) {
    Spelling spelling = names.signature(entry);
    key.name = std::move(spelling.text);
    key.place += spelling.sites;
  }
  const bool is_external = static_cast<bool>(entry.holder_of(DW_AT_external));
  if (!is_external && mangled.empty()) key.place += fmt::format(":{}", line);
  if (is_instance_for_one_unit(key.name) || (file.identity.empty() && mangled.empty())) {
    key.place += ':' + paths_.of(info.unit_file(entry.declaration())).identity;
  }

  return known_[entry.position()] = functions_.intern(key, [&] {
    std::string shown = key.name;
    if (is_plain) shown = public_alias(module, key.name);
    if (!mangled.empty() && !entry.name().empty() && (!demangled || mentions_lambda(*demangled))) {
      shown = names.signature(entry).text;
    }
    Function function = describe(module, is_plain ? shown : key.name, shown, file);
    function.line = line;
    return function;
  });
}

FunctionId FunctionNamer::of_symbol(Module& module, const Symbol& symbol) {
  if (const auto known = known_.find(&symbol); known != known_.end()) return known->second;
  const std::string name = source_symbol(symbol.name);
  FunctionKey key{readable_symbol(name), module.name()};
  if (symbol.binding == Symbol::Binding::stub) {
    return known_[&symbol] = functions_.intern({key.name + "@plt", key.place}, [&] {
      return Function{
          .name = short_name(key.name) + "@plt", .full_name = key.name + "@plt", .module = key.place};
    });
  }
  // A C++ function that several modules define is one function, by the one-definition rule.
  if (symbol.binding == Symbol::Binding::local && !symbol.unit.empty()) {
    key.place += fmt::format(":{}", symbol.unit);
  } else if (name.starts_with("_Z")) {
    key.place.clear();
  }
  return known_[&symbol] = functions_.intern(key, [&] {
    Function function = describe(module, key.name, key.name, {});
    if (function.origin == Origin::user && key.name == name && is_linked_in_runtime(module, symbol)) {
      function.origin = Origin::system;
    }
    return function;
  });
}

Function FunctionNamer::describe(const Module& module, std::string full_name, std::string_view shown,
                                 const SourcePath& file) {
  Function function{.name = short_name(shown), .file = file.shown, .module = module.name()};
  function.full_name = std::move(full_name);
  const auto holds_file = [&](const std::string& root) { return file.real.starts_with(root); };
  function.origin = origin_of({function.name, function.file, module.path(),
                               std::any_of(source_roots_.begin(), source_roots_.end(), holds_file)});
  // An inline function of the platform belongs to no binary of the user's.
  if (function.origin == Origin::system && !function.file.empty() && !is_platform_module(module.path()) &&
      !is_mpi_module(module.path()))
    function.module.clear();
  return function;
}

FunctionId FunctionNamer::of_named_frame(const recording::NamedFrame& frame) {
  const std::string module(frame.module);
  if (frame.function.empty()) return unnamed_in(module);
  const std::string name = readable_symbol(std::string(frame.function));
  return functions_.intern({name, "in " + module}, [&] {
    Function function{.name = short_name(name), .full_name = name, .module = module};
    function.origin = origin_of({.name = function.name, .module_path = module});
    return function;
  });
}

FunctionId FunctionNamer::of_generated(const recording::GeneratedCode& code) {
  const std::string guest = code.guest_address ? std::to_string(*code.guest_address) : "";
  return functions_.intern({code.name, fmt::format("generated:{}:{}", guest, code.domain)}, [&] {
    const std::string name = code.name.empty() ? "[generated code]" : code.name;
    return Function{.name = name,
                    .full_name = name,
                    .module = "[generated]",
                    .origin = Origin::generated,
                    .domain = code.domain,
                    .guest_address = code.guest_address};
  });
}

FunctionId FunctionNamer::unnamed_in(const std::string& module_name) {
  std::string name = module_name.empty() ? "[unknown]" : module_name;
  if (!name.starts_with('[')) name = fmt::format("[unknown in {}]", name);
  return functions_.intern({name, "unnamed"},
                           [&] { return Function{.name = name, .full_name = name, .module = module_name}; });
}

}  // namespace cppbench::symbols
