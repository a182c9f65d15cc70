#include "analysis/explain/source_change.h"

#include <algorithm>
#include <cctype>
#include <string>

namespace cppbench::analysis {
namespace {

/// The length of the comment or the literal that the text begins with, or 1.
std::size_t first_piece_length(std::string_view text, bool follows_digit) {
  const auto up_to = [&](std::string_view end) {
    return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("//")) return up_to("\n");
  if (text.starts_with("/*")) return up_to("*/");
  if (text.front() != '"' && (text.front() != '\'' || follows_digit)) return 1;
  std::size_t end = 1;
  while (end < text.size() && text[end] != text.front() && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

/// The text without spaces and comments, to its end or to that of its first block.
std::string bare_code(std::string_view text, bool stops_after_block) {
  std::string code;
  int depth = 0;
  int parentheses = 0;
  for (char previous = ' '; !text.empty();) {
    const std::string_view piece =
        text.substr(0, first_piece_length(text, std::isdigit(static_cast<unsigned char>(previous)) != 0));
    text.remove_prefix(piece.size());
    previous = piece.back();
    if (std::isspace(static_cast<unsigned char>(piece.front())) != 0 ||
        (piece.front() == '/' && piece.size() > 1))
      continue;
    code += piece;
    parentheses += static_cast<int>(piece == "(") - static_cast<int>(piece == ")");
    depth += static_cast<int>(piece == "{") - static_cast<int>(piece == "}");
    if (!stops_after_block || depth > 0 || piece != "}") continue;
    // Braces also stand in default arguments and in a constructor's list, and the body is then still to come.
    const std::size_t next = text.find_first_not_of(" \t\r\n");
    if (next == std::string_view::npos ||
        (text[next] != '{' && text[next] != ',' && (parentheses <= 0 || text[next] != ')')))
      break;
  }
  return code;
}

}  // namespace

bool function_text_differs(std::string_view source, std::uint32_t line, std::string_view other_source) {
  for (; line > 1 && !source.empty(); --line)
    source.remove_prefix(std::min(source.find('\n'), source.size() - 1) + 1);
  return bare_code(other_source, false).find(bare_code(source, true)) == std::string::npos;
}

}  // namespace cppbench::analysis
