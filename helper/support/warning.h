#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

namespace cppbench {

/// Something that a user should know about a result. Every kind is worded in the folder support/warnings, and
/// code that needs to know which one it has looks at the kind, never at the text.
struct Warning {
  std::string_view kind;  // empty for one that was read from a stored report
  std::string text;
};

using Warnings = std::vector<Warning>;

Warning word_warning(std::string_view kind, fmt::string_view wording, fmt::format_args details);

/// One row of the catalogue. Calling it with the details of the occasion gives the warning.
template <typename... Details>
struct WarningKind {
  std::string_view name;
  fmt::format_string<const Details&...> wording;

  Warning operator()(const Details&... details) const {
    return word_warning(name, wording, fmt::make_format_args(details...));
  }
};

/// Appends those that are not there yet.
void add_warnings(Warnings& warnings, const Warnings& more);

/// Appends those of a kind that is not there yet. Many ranks say the same with other figures.
void add_new_kinds(Warnings& warnings, Warnings more);

std::vector<std::string> texts_of(const Warnings& warnings);

}  // namespace cppbench
