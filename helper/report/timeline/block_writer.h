#pragma once

#include <charconv>
#include <cstring>
#include <string_view>
#include <vector>

#include "support/files.h"

namespace cppbench::report {

/// Gathers the small pieces of a large file. A piece is composed in place, between reserve() and keep().
class BlockWriter {
 public:
  /// The most that may be composed after one reserve().
  static constexpr std::size_t kLongestPiece = 256;

  explicit BlockWriter(OutputFile& file) : file_(file), block_(kBlockSize + kLongestPiece) {}

  char* reserve() {
    if (used_ >= kBlockSize) flush();
    return block_.data() + used_;
  }
  void keep(const char* end) { used_ = static_cast<std::size_t>(end - block_.data()); }

  void write(std::string_view bytes) {
    for (; !bytes.empty(); bytes.remove_prefix(std::min(bytes.size(), kLongestPiece))) {
      keep(put(reserve(), bytes.substr(0, kLongestPiece)));
    }
  }

  void flush() { file_.write({block_.data(), std::exchange(used_, 0)}); }

  static char* put(char* out, std::string_view text) {
    std::memcpy(out, text.data(), text.size());
    return out + text.size();
  }

  template <typename Number>
  static char* put_number(char* out, Number number) {
    constexpr std::size_t kLongestNumber = 32;
    return std::to_chars(out, out + kLongestNumber, number).ptr;
  }

 private:
  static constexpr std::size_t kBlockSize = std::size_t{256} * 1024;

  OutputFile& file_;
  std::vector<char> block_;
  std::size_t used_ = 0;
};

}  // namespace cppbench::report
