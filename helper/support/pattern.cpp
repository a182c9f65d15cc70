#include "support/pattern.h"

#include <array>

#include "support/error.h"

namespace cppbench {
namespace {

std::string_view letter_class(char letter) {
  if (letter == 'd') return "0-9";
  if (letter == 's') return "[:space:]";
  return letter == 'w' ? "[:alnum:]_" : "";
}

/// Spells out the classes that POSIX lacks. Nothing if the expression has a lazy repetition, which POSIX
/// would silently take for a greedy one.
std::optional<std::string> as_posix(std::string_view expression) {
  std::string posix;
  bool in_brackets = false;
  for (std::size_t at = 0; at < expression.size(); ++at) {
    const std::string_view pair = expression.substr(at, 2);
    if (pair.size() == 2 && pair[0] == '\\') {
      const std::string_view letters = letter_class(expression[++at]);
      posix += letters.empty() ? std::string(pair)
                               : fmt::format(fmt::runtime(in_brackets ? "{}" : "[{}]"), letters);
      continue;
    }
    if (!in_brackets && (pair == "*?" || pair == "+?")) return std::nullopt;
    if (pair[0] == '[') in_brackets = true;
    if (pair[0] == ']' && !posix.ends_with(':')) in_brackets = false;
    posix += pair[0];
  }
  return posix;
}

}  // namespace

Pattern::Pattern(const std::string& expression, const std::string& origin) {
  const std::optional<std::string> posix = as_posix(expression);
  if (!posix)
    fail("{} cannot be \"{}\": *? and +? are not supported. Write [^0-9]* or the like.", origin, expression);
  posix_ = *posix;
  auto compiled = std::make_unique<regex_t>();
  if (const int problem = regcomp(compiled.get(), posix->c_str(), REG_EXTENDED | REG_NEWLINE); problem != 0) {
    std::array<char, 200> text{};
    regerror(problem, compiled.get(), text.data(), text.size());
    fail("{} must be an extended regular expression, and \"{}\" is not: {}", origin, expression, text.data());
  }
  compiled_ = {compiled.release(), [](regex_t* used) {
                 regfree(used);
                 delete used;
               }};
}

std::optional<std::vector<std::string>> Pattern::search(const std::string& text) const {
  // With REG_STARTEND the text may hold null bytes.
  std::vector<regmatch_t> spans(groups() + 1, {0, static_cast<regoff_t>(text.size())});
  if (regexec(compiled_.get(), text.c_str(), spans.size(), spans.data(), REG_STARTEND) != 0)
    return std::nullopt;
  std::vector<std::string> found;
  found.reserve(spans.size());
  for (const regmatch_t& span : spans)
    found.push_back(span.rm_so < 0 ? "" : text.substr(span.rm_so, span.rm_eo - span.rm_so));
  return found;
}

std::string exact_pattern(const std::string& text) {
  std::string expression = "^";
  for (const char letter : text) {
    if (std::string_view(R"(\.[(){*+?|^$)").find(letter) != std::string_view::npos) expression += '\\';
    expression += letter;
  }
  return expression + '$';
}

}  // namespace cppbench
