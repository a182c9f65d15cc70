#include "project/cmake_cache.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "support/text.h"

namespace cppbench::project {
namespace {

std::string bracket_argument(const std::string& text) {
  std::string fence;
  while ((text + ']').find(']' + fence + ']') != std::string::npos) fence += '=';
  return fmt::format("[{0}[{1}]{0}]", fence, text);
}

}  // namespace

Cache parse_cache(std::string_view text) {
  Cache cache;
  std::string help;
  for (const std::string& line : split(text, '\n')) {
    if (line.starts_with("//")) {
      help += line.substr(2);
      continue;
    }
    // NAME:TYPE=value, where a name that holds a colon is quoted.
    const bool quoted = line.starts_with('"');
    const std::size_t colon = line.find(':', quoted ? line.find('"', 1) : 0);
    const std::size_t equals = line.find('=', colon);
    if (equals != std::string::npos && !line.starts_with('#')) {
      std::string value = line.substr(equals + 1);
      if (value.size() >= 2 && value.starts_with('\'') && value.ends_with('\''))
        value = value.substr(1, value.size() - 2);
      cache[quoted ? line.substr(1, colon - 2) : line.substr(0, colon)] = {
          line.substr(colon + 1, equals - colon - 1), std::move(value), help};
    }
    help.clear();
  }
  return cache;
}

Cache read_cache(const fs::path& build) {
  const fs::path file = build / "CMakeCache.txt";
  return fs::exists(file) ? parse_cache(read_file(file)) : Cache{};
}

std::string cache_value(const Cache& cache, const std::string& name) {
  const auto found = cache.find(name);
  return found == cache.end() ? "" : found->second.value;
}

std::string cache_script(const Cache& cache) {
  std::string script;
  for (const auto& [name, entry] : cache) {
    script +=
        fmt::format("set({} {} CACHE {} {} FORCE)\n", bracket_argument(name), bracket_argument(entry.value),
                    entry.type == "UNINITIALIZED" ? "STRING" : entry.type, bracket_argument(entry.help));
  }
  return script;
}

bool is_true(std::string_view value) {
  constexpr std::array kFalse{"", "0", "OFF", "NO", "FALSE", "N", "IGNORE"};
  const std::string word = upper_case(std::string(value));
  return std::find(kFalse.begin(), kFalse.end(), word) == kFalse.end() && !word.ends_with("NOTFOUND");
}

std::string upper_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return text;
}

std::string lower_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return text;
}

}  // namespace cppbench::project
