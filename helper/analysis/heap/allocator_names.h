#pragma once

#include <string_view>

/// The allocator's functions, as samples name them. The C library's inner names have prefixes.
namespace cppbench::analysis {

inline bool hands_out_memory(std::string_view function) {
  return function.starts_with("operator new") || function.ends_with("malloc") ||
         function.ends_with("calloc") || function.ends_with("realloc");
}

inline bool allocates_or_frees(std::string_view function) {
  return hands_out_memory(function) || function.starts_with("operator delete") || function.ends_with("free");
}

}  // namespace cppbench::analysis
