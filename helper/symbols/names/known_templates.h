#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cppbench::symbols {

/// Spells an instance as its users write it: without trailing default arguments, and by its usual alias.
/// The arguments are short already.
std::string spell_instance(std::string_view name, std::vector<std::string> arguments);

}  // namespace cppbench::symbols
