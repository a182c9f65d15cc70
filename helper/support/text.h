#pragma once

#include <charconv>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cppbench {

/// Empty text has no parts; empty parts of other text are kept.
std::vector<std::string> split(std::string_view text, char separator);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string_view trim(std::string_view text);
std::string replaced(std::string_view text, std::string_view part, std::string_view replacement);
bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes);
std::string last_lines(std::string_view text, std::size_t count);

/// The number, if the whole text is one. An integer may be given a base.
template <typename Number, typename... Base>
std::optional<Number> parse_number(std::string_view text, Base... base) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Lower-case hex, as build ids are written.
std::string to_hex(std::string_view bytes);

/// Spells out control characters, so that users' text cannot steer a terminal or break a line.
std::string printable(std::string_view text);
/// The same, keeping line ends and tabs.
std::string printable_lines(std::string_view text);

/// One word for a POSIX shell.
std::string shell_quote(std::string_view word);
std::string shell_join(const std::vector<std::string>& words);
/// The words that a POSIX shell would see, with nothing expanded. Nothing if a quote is left open.
std::optional<std::vector<std::string>> shell_split(std::string_view command);

std::string format_duration(double nanoseconds);                       // "12.3 ms"
std::string format_bytes(double bytes);                                // "1.50 MiB"
std::string format_count(std::uint64_t count);                         // "10,000,000"
std::string format_quantity(double quantity);                          // "10,000", "0.333"
std::string counted_noun(std::uint64_t count, std::string_view noun);  // "1 run", "2 runs"
/// "parser.cpp:12"; empty without a file.
std::string short_place(std::string_view file, std::uint32_t line);

}  // namespace cppbench
