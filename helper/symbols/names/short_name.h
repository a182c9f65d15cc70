#pragma once

#include <string>
#include <string_view>

namespace cppbench::symbols {

/// A C++ name for reading: no return type, ABI tag, inline or anonymous namespace, or default template
/// argument, and std::string for what it is. The demangler's spelling and that of either compiler's DWARF
/// become one. A name that does not parse comes back as it is.
std::string short_name(std::string_view full_name);

}  // namespace cppbench::symbols
