#pragma once

#include <cstdint>
#include <cstring>
#include <iosfwd>
#include <string>
#include <string_view>

#include "support/error.h"

namespace cppbench::import {

/// Reads little-endian fields, and fails rather than pass the end.
class ByteReader {
 public:
  /// `what` names the bytes in an error.
  ByteReader(std::string_view bytes, const char* what) : bytes_(bytes), what_(what) {}

  std::size_t left() const { return bytes_.size(); }

  std::string_view take(std::uint64_t count, std::uint64_t item_size = 1) {
    if (count > bytes_.size() / item_size) fail("it is damaged: {} ends too early", what_);
    const std::string_view taken = bytes_.substr(0, count * item_size);
    bytes_.remove_prefix(taken.size());
    return taken;
  }

  template <typename T>
  T read() {
    T value;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }
  std::uint32_t u32() { return read<std::uint32_t>(); }
  std::uint64_t u64() { return read<std::uint64_t>(); }

  /// Up to the next zero byte, which is passed.
  std::string_view c_string() {
    const std::string_view text = bytes_.substr(0, bytes_.find('\0'));
    take(text.size() + 1);
    return text;
  }

 private:
  std::string_view bytes_;
  const char* what_;
};

/// A stream of known size, so that a length from the file is checked before anything is allocated for it.
class InputStream {
 public:
  explicit InputStream(std::istream& input);

  std::uint64_t size() const { return size_; }
  std::uint64_t position() const { return position_; }

  /// Fails with "it is truncated" unless the range is in the stream.
  void expect(std::uint64_t offset, std::uint64_t size, std::string_view what) const;
  void seek(std::uint64_t offset);
  void append_to(std::string& bytes, std::uint64_t size, std::string_view what);
  std::string read_at(std::uint64_t offset, std::uint64_t size, std::string_view what);

 private:
  std::istream& input_;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
};

}  // namespace cppbench::import
