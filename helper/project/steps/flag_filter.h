#pragma once

#include <string>
#include <vector>

namespace cppbench::project {

/// The words of a compiler's or linker's command, without the flags that would falsify a result or remove
/// symbols. Flags come from too many places to be edited in CMake, so they are filtered on their way.
std::vector<std::string> filtered_flags(const std::vector<std::string>& words);

/// A sanitizer, coverage or profiling flag. Hardening is none, being part of the program that ships.
bool is_instrumentation_flag(const std::string& word);

}  // namespace cppbench::project
