#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "symbols/dwarf/debug_info.h"
#include "symbols/names/source_paths.h"

namespace cppbench::symbols {

struct Spelling {
  std::string text;
  /// Where the lambdas and local classes in it are declared. Two of them can be spelled alike.
  std::string sites;

  Spelling& operator+=(const Spelling& other);
};

/// Spells C++ functions from their DWARF entries, in the demangler's style. GCC gives no linkage name to
/// a function with internal linkage, and the compilers number lambdas in different ways.
class DwarfNames {
 public:
  DwarfNames(DebugInfo& info, SourcePaths& paths) : info_(info), paths_(paths) {}

  /// With its scopes, template arguments, parameters and qualifiers.
  Spelling signature(const Die& function);
  /// For the body that GCC makes of a coroutine, the coroutine. Any other function is its own.
  Die source_function(const Die& function);
  /// The class or namespace that declares it, if any.
  Die scope_of(const Die& entity);

 private:
  const Spelling& qualified_name(const Die& entity);
  Spelling own_name(const Die& entity);
  Spelling instance_name(const Die& entity, std::string_view name);
  std::string sites_inside(const Die& type);
  std::string site_of(const Die& type);
  Spelling type_name(const Die& type, const std::string& declarator = "");
  Spelling parameters(const Die& function);

  DebugInfo& info_;
  SourcePaths& paths_;
  std::unordered_map<const void*, Spelling> qualified_names_;
  std::unordered_map<const void*, Die> coroutines_;  // by body
  int depth_ = 0;
};

/// Whether a name, as either compiler or the demangler spells it, holds a lambda's type.
bool mentions_lambda(std::string_view name);

}  // namespace cppbench::symbols
