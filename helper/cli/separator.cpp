#include "cli/separator.h"

#include <algorithm>

#include "support/files.h"
#include "support/text.h"

namespace cppbench::cli {

std::optional<std::vector<std::string>> words_after_separator(const std::string& word) {
  std::vector<std::string> words = split(read_file("/proc/self/cmdline"), '\0');
  words.pop_back();
  const auto separator = std::find(std::find(words.begin(), words.end(), word), words.end(), "--");
  if (separator == words.end()) return std::nullopt;
  return std::vector(separator + 1, words.end());
}

}  // namespace cppbench::cli
