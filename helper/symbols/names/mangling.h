#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cppbench::symbols {

/// The symbol of the source function behind a clone, a cold part or a thunk; any other symbol as it is.
std::string source_symbol(std::string_view symbol);

/// A thunk, or the body of a coroutine under GCC: debug information does not tie these to their function.
bool stands_for_another(std::string_view symbol);

/// Nothing for a name that is not a valid mangled one.
std::optional<std::string> demangle(const std::string& symbol);
/// Demangled if it can be, else as it is.
std::string readable_symbol(const std::string& symbol);

}  // namespace cppbench::symbols
