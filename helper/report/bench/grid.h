#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/warning.h"

namespace cppbench::report {

/// A table that is drawn for a terminal or in Markdown. Cells hold raw text: drawing makes it safe.
struct Grid {
  enum class Kind : std::uint8_t { text, number, code };

  struct Column {
    std::string title;
    Kind kind = Kind::text;
  };

  std::vector<Column> columns;
  std::vector<std::vector<std::string>> rows;
};

/// Indented by two. Without rows a grid draws as nothing.
std::string grid_for_terminal(const Grid& grid);
std::string grid_for_markdown(const Grid& grid);

std::string markdown_bullets(const Warnings& items);

/// Text that Markdown shows as it is, on one line.
std::string markdown_text(std::string_view text);

}  // namespace cppbench::report
