#pragma once

#include <istream>
#include <optional>
#include <string>
#include <string_view>

#include "support/error.h"
#include "support/interrupt.h"
#include "support/text.h"

namespace cppbench::import {

/// The lines of a text, without a byte-order mark, line ends or surrounding space.
class TextLines {
 public:
  explicit TextLines(std::istream& input) : input_(input) {
    input_.clear();
    input_.seekg(0);
  }

  /// Valid until the next call.
  std::optional<std::string_view> next() {
    throw_if_interrupted();
    input_.getline(buffer_.data(), static_cast<std::streamsize>(buffer_.size()));
    if (input_.gcount() == 0) return std::nullopt;
    ++number_;
    if (input_.fail()) fail("line {} is longer than the limit of {}", number_, format_bytes(kLongestLine));
    std::string_view line(buffer_.data(), input_.gcount() - (input_.eof() ? 0 : 1));
    if (number_ == 1 && line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
    line = trim(line);
    if (number_ == 1 && line.find('\0') != std::string_view::npos)
      fail("it has zero bytes, as UTF-16 text does. Save it as UTF-8.");
    if (number_ == 1 && line.find('\r') != std::string_view::npos)
      fail("its lines end with a carriage return alone. Save it with the line ends of Unix or Windows.");
    return line;
  }

  std::uint64_t number() const { return number_; }

 private:
  static constexpr std::size_t kLongestLine = 1 << 20;

  std::istream& input_;
  std::string buffer_ = std::string(kLongestLine, '\0');
  std::uint64_t number_ = 0;
};

}  // namespace cppbench::import
