#include "symbols/names/known_templates.h"

#include <unordered_map>

#include "support/text.h"

namespace cppbench::symbols {
namespace {

/// For each parameter its default, or nothing. $0 and $1 stand for the first two arguments.
using TemplateDefaults = std::vector<std::string_view>;

const TemplateDefaults* defaults_of(std::string_view name) {
  static const TemplateDefaults sequence{"", "std::allocator<$0>"};
  static const TemplateDefaults text{"", "std::char_traits<$0>", "std::allocator<$0>"};
  static const TemplateDefaults set{"", "std::less<$0>", "std::allocator<$0>"};
  static const TemplateDefaults map{"", "", "std::less<$0>", "std::allocator<std::pair<$0 const, $1>>"};
  static const TemplateDefaults hash_set{"", "std::hash<$0>", "std::equal_to<$0>", "std::allocator<$0>"};
  static const TemplateDefaults hash_map{"", "", "std::hash<$0>", "std::equal_to<$0>",
                                         "std::allocator<std::pair<$0 const, $1>>"};
  static const std::unordered_map<std::string_view, TemplateDefaults> known{
      {"std::vector", sequence},
      {"std::deque", sequence},
      {"std::list", sequence},
      {"std::forward_list", sequence},
      {"std::set", set},
      {"std::multiset", set},
      {"std::map", map},
      {"std::multimap", map},
      {"std::unordered_set", hash_set},
      {"std::unordered_multiset", hash_set},
      {"std::unordered_map", hash_map},
      {"std::unordered_multimap", hash_map},
      {"std::stack", {"", "std::deque<$0>"}},
      {"std::queue", {"", "std::deque<$0>"}},
      {"std::priority_queue", {"", "std::vector<$0>", "std::less<$0>"}},
      {"std::unique_ptr", {"", "std::default_delete<$0>"}},
      {"std::span", {"", "18446744073709551615"}},
      {"std::ratio", {"", "1"}},
      {"std::chrono::duration", {"", "std::ratio<1>"}},
      {"std::basic_regex", {"", "std::regex_traits<$0>"}},
      {"std::istreambuf_iterator", text},
      {"std::ostreambuf_iterator", text},
      {"nlohmann::basic_json",
       {"std::map", "std::vector", "std::string", "bool", "long", "unsigned long", "double", "std::allocator",
        "nlohmann::adl_serializer", "std::vector<unsigned char>", "void"}},
  };
  if (const auto found = known.find(name); found != known.end()) return &found->second;
  return name.starts_with("std::basic_") ? &text : nullptr;
}

std::string substitute_arguments(std::string_view pattern, const std::vector<std::string>& arguments) {
  std::string text;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] == '$') {
      text += arguments[pattern[++at] - '0'];
    } else {
      text += pattern[at];
    }
  }
  return text;
}

}  // namespace

std::string spell_instance(std::string_view name, std::vector<std::string> arguments) {
  const TemplateDefaults* defaults = defaults_of(name);
  while (defaults && !arguments.empty() && arguments.size() <= defaults->size()) {
    const std::string_view pattern = (*defaults)[arguments.size() - 1];
    if (pattern.empty() || arguments.back() != substitute_arguments(pattern, arguments)) break;
    arguments.pop_back();
  }
  const std::string list = join(arguments, ", ");
  constexpr std::string_view kBasic = "std::basic_";
  if (name.starts_with(kBasic) && name.find(':', kBasic.size()) == std::string_view::npos) {
    const std::string stem(name.substr(kBasic.size()));
    if (list == "char") return "std::" + stem;
    if (list == "wchar_t") return "std::w" + stem;
  }
  if (name == "nlohmann::basic_json" && list.empty()) return "nlohmann::json";
  if (name == "nlohmann::basic_json" && list == "nlohmann::ordered_map") return "nlohmann::ordered_json";
  return std::string(name) + (name.ends_with('<') ? " <" : "<") + list + '>';
}

}  // namespace cppbench::symbols
