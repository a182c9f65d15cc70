#pragma once

#include <string>
#include <string_view>

namespace cppbench::report {

std::size_t text_columns(std::string_view text);

/// Shortens a C++ name to a number of columns. Template arguments and parameters go before any of the name
/// itself does, the most deeply nested first. Then its outer scopes go.
std::string fit_name(std::string name, std::size_t columns);

}  // namespace cppbench::report
