#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cppbench::cli {

/// The words after the first `--` that follows `word`. They come from the command line itself, because CLI11
/// splits an argument such as "[1,2]".
std::optional<std::vector<std::string>> words_after_separator(const std::string& word);

}  // namespace cppbench::cli
