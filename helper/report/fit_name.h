#pragma once

#include <span>
#include <string>
#include <string_view>

namespace cppbench::report {

std::size_t text_columns(std::string_view text);

/// Shortens a C++ name to a number of columns. Template arguments and parameters go before any of the name
/// itself does, the most deeply nested first. Then its outer scopes go.
std::string fit_name(std::string name, std::size_t columns);

/// The same. Where another of the names in its table would then look alike, the words that tell them apart
/// follow.
std::string fit_name_among(const std::string& name, std::span<const std::string> table, std::size_t columns);

}  // namespace cppbench::report
