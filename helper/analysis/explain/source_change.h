#pragma once

#include <cstdint>
#include <string_view>

namespace cppbench::analysis {

/// Whether the function that begins at `line` of `source` is missing from `other_source`, or differs there by
/// more than its place, its spaces and its comments.
bool function_text_differs(std::string_view source, std::uint32_t line, std::string_view other_source);

}  // namespace cppbench::analysis
