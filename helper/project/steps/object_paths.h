#pragma once

#include <string>
#include <string_view>

/// __FILE__ and definitions such as DATA="${CMAKE_SOURCE_DIR}/data" put a side's folder into its objects.
/// They must lead each side to its own files.
namespace cppbench::project {

/// Whether it holds a compiler's intermediate code, in which no string can be seen or changed.
bool is_lto_object(std::string& object);

/// Replaces one folder's name by another of the same length. Returns false if the compiler has cut the name
/// into pieces, as it does to copy a short string with a few instructions.
bool rename_folder(std::string& object, std::string_view from, std::string_view to);

}  // namespace cppbench::project
