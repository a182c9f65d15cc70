#include "report/fit_name.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/text.h"

namespace cppbench::report {
namespace {

std::string without_brackets_below(std::string_view name, int kept_depth) {
  constexpr std::string_view kOperator = "operator";
  std::string result;
  int depth = 0;
  while (!name.empty()) {
    // The < in operator<< opens nothing.
    const std::size_t length =
        name.starts_with(kOperator) ? name.find_first_not_of("<>=-", kOperator.size()) : 1;
    const std::string_view token = name.substr(0, length);
    name.remove_prefix(token.size());
    if (token == ">" || token == ")") --depth;
    if (depth <= kept_depth) result += token;
    if ((token == "<" || token == "(") && depth++ == kept_depth && !name.starts_with(')')) result += "…";
  }
  return result;
}

/// Drops scopes from the left, since the end of a name says most. The type of a conversion stays whole.
std::string without_outer_scopes(std::string name, std::size_t columns) {
  constexpr std::string_view kDropped = "…::";
  while (text_columns(name) > columns) {
    const std::size_t next = name.find("::", name.starts_with(kDropped) ? kDropped.size() : 0);
    if (next >= name.find(' ')) break;
    name.replace(0, next + 2, kDropped);
  }
  return name;
}

}  // namespace

std::size_t text_columns(std::string_view text) {
  return std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xc0) != 0x80; });
}

std::string fit_name(std::string name, std::size_t columns) {
  for (int kept_depth = 2; kept_depth >= 0 && text_columns(name) > columns; --kept_depth)
    name = without_brackets_below(name, kept_depth);
  name = without_outer_scopes(std::move(name), columns);
  return text_columns(name) <= columns ? name : fmt::format("{:.{}}…", name, columns - 1);
}

std::string fit_name_among(const std::string& name, std::span<const std::string> table, std::size_t columns) {
  std::string fitted = fit_name(name, columns);
  std::set<std::size_t> telling;  // where those words begin
  for (const std::string& other : table) {
    if (other == name || fit_name(other, columns) != fitted) continue;
    const auto differs = std::mismatch(name.begin(), name.end(), other.begin(), other.end()).first;
    telling.insert(std::string_view(name.begin(), differs).find_last_of("<(, :") + 1);
  }
  if (telling.empty()) return fitted;
  std::vector<std::string> words;
  words.reserve(telling.size());
  for (const std::size_t at : telling)
    words.push_back(name.substr(at, name.find_first_of("<>(),", at + 1) - at));
  const std::string hint = fmt::format(" [{:.{}}]", join(words, ","), columns / 3);
  return fit_name(name, columns - text_columns(hint)) + hint;
}

}  // namespace cppbench::report
