#include "support/warning.h"

#include <algorithm>

#include "support/secrets.h"
#include "support/user_paths.h"

namespace cppbench {

Warning word_warning(std::string_view kind, fmt::string_view wording, fmt::format_args details) {
  return {kind, without_secrets(with_users_paths(fmt::vformat(wording, details)))};
}

void add_warnings(Warnings& warnings, const Warnings& more) {
  for (const Warning& warning : more) {
    const auto same = [&](const Warning& other) { return other.text == warning.text; };
    if (std::none_of(warnings.begin(), warnings.end(), same)) warnings.push_back(warning);
  }
}

void add_new_kinds(Warnings& warnings, Warnings more) {
  std::erase_if(more, [&](const Warning& warning) {
    return std::ranges::count(warnings, warning.kind, &Warning::kind) > 0;
  });
  add_warnings(warnings, more);
}

std::vector<std::string> texts_of(const Warnings& warnings) {
  std::vector<std::string> texts;
  texts.reserve(warnings.size());
  for (const Warning& warning : warnings) texts.push_back(warning.text);
  return texts;
}

}  // namespace cppbench
