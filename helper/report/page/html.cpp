#include "report/page/html.h"

#include <array>

#include "support/error.h"

namespace cppbench::report {

std::string escape_html(std::string_view text) {
  constexpr std::string_view kMarkup = "<>&\"'";
  std::string escaped;
  for (const char c : text) {
    if (kMarkup.find(c) == std::string_view::npos) {
      escaped += c;
    } else {
      escaped += fmt::format("&#{};", static_cast<int>(c));
    }
  }
  return escaped;
}

std::string escape_url_segment(std::string_view text) {
  std::string escaped;
  for (const unsigned char c : text) {
    const bool alphanumeric = (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z');
    if (alphanumeric || c == '-' || c == '_' || c == '.') {
      escaped += static_cast<char>(c);
    } else {
      escaped += fmt::format("%{:02X}", c);
    }
  }
  return escaped;
}

std::string badge_markup(std::string_view text, std::string_view tone, std::string_view explanation) {
  return fmt::format(R"(<span class="badge {}" title="{}">{}</span>)", tone, escape_html(explanation),
                     escape_html(text));
}

std::string_view tone_of(analysis::Verdict verdict) {
  constexpr std::array kTones{"bad", "good", "", "warn"};
  return kTones.at(static_cast<std::size_t>(verdict));
}

std::string fill_template(std::string_view text, const std::map<std::string, std::string>& values) {
  std::string filled;
  for (std::size_t open = text.find("{{"); open != std::string_view::npos; open = text.find("{{")) {
    const std::size_t close = text.find("}}", open);
    const auto value = values.find(std::string(text.substr(open + 2, close - open - 2)));
    if (close == std::string_view::npos || value == values.end())
      fail("the report's template does not belong to this helper. Install CppBench again.");
    filled.append(text.substr(0, open)).append(value->second);
    text.remove_prefix(close + 2);
  }
  filled.append(text);
  return filled;
}

}  // namespace cppbench::report
