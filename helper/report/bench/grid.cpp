#include "report/bench/grid.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "report/fit_name.h"
#include "support/console.h"
#include "support/text.h"

namespace cppbench::report {
namespace {

// Template names run to thousands of characters.
constexpr std::size_t kLongestTerminalCode = 64;
constexpr std::size_t kLongestMarkdownCode = 300;

std::string terminal_grid_row(const Grid& grid, const std::vector<std::string>& cells,
                              const std::vector<std::size_t>& widths) {
  std::string line;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::string gap(widths[i] - text_columns(cells[i]), ' ');
    line += "  " + (grid.columns[i].kind == Grid::Kind::number ? gap + cells[i] : cells[i] + gap);
  }
  return line.erase(line.find_last_not_of(' ') + 1);
}

// A table takes a pipe for the end of its cell even inside a code span.
std::string markdown_code_cell(std::string_view text) {
  if (text.empty()) return "";
  const std::string code = join(split(fit_name(printable(text), kLongestMarkdownCode), '|'), "\\|");
  std::string fence = "`";
  while (code.find(fence) != std::string::npos) fence += '`';
  return fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", code);
}

}  // namespace

std::string grid_for_terminal(const Grid& grid) {
  if (grid.rows.empty()) return "";
  std::vector<std::vector<std::string>> lines(grid.rows.size() + 1);
  std::vector<std::size_t> widths;
  for (std::size_t i = 0; i < grid.columns.size(); ++i) {
    const bool code = grid.columns[i].kind == Grid::Kind::code;
    std::size_t& width = widths.emplace_back();
    std::vector<std::string> cells{printable(grid.columns[i].title)};
    for (const std::vector<std::string>& row : grid.rows) cells.push_back(printable(row.at(i)));
    for (std::size_t line = 0; line < lines.size(); ++line) {
      lines[line].push_back(code ? fit_name_among(cells[line], cells, kLongestTerminalCode) : cells[line]);
      width = std::max(width, text_columns(lines[line].back()));
    }
  }
  std::string text =
      console::styled(console::Style::dim, terminal_grid_row(grid, lines.front(), widths)) + "\n";
  for (std::size_t line = 1; line < lines.size(); ++line)
    text += terminal_grid_row(grid, lines[line], widths) + "\n";
  return text;
}

std::string grid_for_markdown(const Grid& grid) {
  if (grid.rows.empty()) return "";
  std::string titles = "|";
  std::string rule = "|";
  for (const Grid::Column& column : grid.columns) {
    titles += fmt::format(" {} |", markdown_text(column.title));
    rule += column.kind == Grid::Kind::number ? "--:|" : "---|";
  }
  std::string text = fmt::format("{}\n{}\n", titles, rule);
  for (const std::vector<std::string>& row : grid.rows) {
    text += '|';
    for (std::size_t i = 0; i < row.size(); ++i) {
      const bool code = grid.columns.at(i).kind == Grid::Kind::code;
      text += fmt::format(" {} |", code ? markdown_code_cell(row[i]) : markdown_text(row[i]));
    }
    text += '\n';
  }
  return text + "\n";
}

std::string markdown_bullets(const Warnings& items) {
  std::string text;
  for (const Warning& item : items) text += fmt::format("- {}\n", markdown_text(item.text));
  return text.empty() ? text : text + "\n";
}

std::string markdown_text(std::string_view text) {
  const std::string plain = printable(text);
  const auto in_word = [&](std::size_t i) {
    return i < plain.size() && std::isalnum(static_cast<unsigned char>(plain[i])) != 0;
  };
  std::string escaped;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const bool special = std::string_view("\\`*_[]<>&|~#$").find(plain[i]) != std::string_view::npos;
    const bool harmless = plain[i] == '_' && i > 0 && in_word(i - 1) && in_word(i + 1);
    if (special && !harmless) escaped += '\\';
    escaped += plain[i];
  }
  return escaped;
}

}  // namespace cppbench::report
