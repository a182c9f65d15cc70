#include "project/instrument/naked_functions.h"

#include <fmt/core.h>

#include <map>

#include "support/files.h"

namespace cppbench::project {

ToolWords definitions_for_naked_functions(const CompileStep& step) {
  const std::vector<std::string> files = fs::exists(step.dependency_file)
                                             ? parse_dependencies(read_file(step.dependency_file))
                                             : ToolWords{step.source};
  std::map<std::string, std::string> scopes;  // of each spelling of the attribute
  for (const std::string& file : files) {
    if (file.starts_with("/usr/include/") || file.starts_with("/usr/lib/") || !fs::is_regular_file(file))
      continue;
    const std::string text = read_file(file);
    for (const std::string word : {"naked", "__naked__"}) {
      for (std::size_t at = 0; (at = text.find(word, at + 1)) != text.npos;) {
        const std::size_t before = text.find_last_not_of(" \t\r\n", at - 1);
        const std::size_t after = text.find_first_not_of(" \t\r\n", at + word.size());
        if (before == text.npos || after == text.npos) continue;
        if (std::string_view("(,:").find(text[before]) != text.npos &&
            std::string_view("),]").find(text[after]) != text.npos)
          scopes[word] = text[before] == ':' ? "gnu::" : "";
      }
    }
  }
  ToolWords definitions;
  definitions.reserve(scopes.size());
  for (const auto& [word, scope] : scopes)
    definitions.push_back(fmt::format("-D{0}={0},{1}__no_instrument_function__", word, scope));
  return definitions;
}

}  // namespace cppbench::project
