#include "support/text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstring>
#include <initializer_list>
#include <utility>

namespace cppbench {
namespace {

std::string escape_controls(std::string_view text, std::string_view kept) {
  std::string result;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const auto next = static_cast<unsigned char>(i + 1 < text.size() ? text[i + 1] : 0);
    if (byte == 0xc2 && next >= 0x80 && next < 0xa0) {  // a C1 control, in UTF-8
      result += fmt::format("\\u{:04x}", next);
      ++i;
    } else if ((byte < 0x20 || byte == 0x7f) && kept.find(text[i]) == std::string_view::npos) {
      result += fmt::format("\\x{:02x}", byte);
    } else {
      result += text[i];
    }
  }
  return result;
}

// Three significant digits in the largest unit that keeps the value at or above 1.
std::string with_unit(double value, double step, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; std::abs(value) >= step - 0.5 && unit + 1 != units.end(); ++unit) value /= step;
  const double size = std::abs(value);
  const bool whole = unit == units.begin() && value == std::floor(value);
  return fmt::format("{:.{}f} {}", value, whole || size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2, *unit);
}

}  // namespace

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; !text.empty() && start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return fmt::format("{}", fmt::join(parts, separator));
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const std::size_t first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string replaced(std::string_view text, std::string_view part, std::string_view replacement) {
  std::string result;
  for (std::size_t at = 0; (at = text.find(part)) != std::string_view::npos;
       text.remove_prefix(at + part.size()))
    result.append(text.substr(0, at)).append(replacement);
  return result.append(text);
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(), [&](auto prefix) { return text.starts_with(prefix); });
}

std::string last_lines(std::string_view text, std::size_t count) {
  while (text.ends_with('\n')) text.remove_suffix(1);
  std::size_t start = text.size();
  while (start > 0 && (text[start - 1] != '\n' || --count > 0)) --start;
  return std::string(text.substr(start));
}

std::string to_hex(std::string_view bytes) {
  std::string hex;
  for (const char byte : bytes) hex += fmt::format("{:02x}", static_cast<unsigned char>(byte));
  return hex;
}

std::string printable(std::string_view text) { return escape_controls(text, ""); }

std::string printable_lines(std::string_view text) { return escape_controls(text, "\n\t"); }

std::string shell_quote(std::string_view word) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::string_view("_-+=/.,:@%").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::all_of(word.begin(), word.end(), plain)) return std::string(word);
  return "'" + join(split(word, '\''), "'\\''") + "'";
}

std::string shell_join(const std::vector<std::string>& words) {
  std::vector<std::string> quoted(words.size());
  std::transform(words.begin(), words.end(), quoted.begin(), shell_quote);
  return join(quoted, " ");
}

std::optional<std::vector<std::string>> shell_split(std::string_view command) {
  std::vector<std::string> words;
  bool is_in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char sign = command[at];
    const bool was_in_word =
        std::exchange(is_in_word, quote != 0 || std::isspace(static_cast<unsigned char>(sign)) == 0);
    if (!is_in_word) continue;
    if (!was_in_word) words.emplace_back();
    const bool escapes = sign == '\\' && at + 1 < command.size() &&
                         (quote == 0 || (quote == '"' && std::strchr(R"("\$`)", command[at + 1]) != nullptr));
    if (escapes) {
      words.back() += command[++at];
    } else if (quote == 0 && (sign == '"' || sign == '\'')) {
      quote = sign;
    } else if (sign == quote) {
      quote = 0;
    } else {
      words.back() += sign;
    }
  }
  return quote == 0 ? std::optional(words) : std::nullopt;
}

std::string format_duration(double nanoseconds) {
  return with_unit(nanoseconds, 1000, {"ns", "µs", "ms", "s"});
}

std::string format_bytes(double bytes) { return with_unit(bytes, 1024, {"B", "KiB", "MiB", "GiB"}); }

std::string format_count(std::uint64_t count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string format_quantity(double quantity) {
  const double size = std::abs(quantity);
  if (size < 1000 || size >= 1e18) return fmt::format("{:.{}g}", quantity, size < 100 ? 3 : 4);
  return (quantity < 0 ? "-" : "") + format_count(std::llround(size));
}

std::string counted_noun(std::uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string short_place(std::string_view file, std::uint32_t line) {
  return file.empty() ? "" : fmt::format("{}:{}", file.substr(file.rfind('/') + 1), line);
}

}  // namespace cppbench
