#include "import/bytes.h"

#include <istream>

#include "support/text.h"

namespace cppbench::import {

InputStream::InputStream(std::istream& input) : input_(input), size_(input.seekg(0, std::ios::end).tellg()) {
  input_.seekg(0);
}

void InputStream::expect(std::uint64_t offset, std::uint64_t size, std::string_view what) const {
  if (offset > size_ || size > size_ - offset)
    fail("it is truncated: {} does not fit in its {} bytes", what, format_count(size_));
}

void InputStream::seek(std::uint64_t offset) {
  if (offset != position_) input_.seekg(static_cast<std::streamoff>(offset));
  position_ = offset;
}

void InputStream::append_to(std::string& bytes, std::uint64_t size, std::string_view what) {
  constexpr std::uint64_t kLargestPart = 256 << 20;
  expect(position_, size, what);
  if (size > kLargestPart)
    fail("{} has {} bytes, and the limit is {}", what, format_count(size), format_bytes(kLargestPart));
  bytes.resize(bytes.size() + size);
  if (!input_.read(bytes.data() + bytes.size() - size, static_cast<std::streamsize>(size)))
    fail_errno("cannot read {}", what);
  position_ += size;
}

std::string InputStream::read_at(std::uint64_t offset, std::uint64_t size, std::string_view what) {
  expect(offset, size, what);
  seek(offset);
  std::string bytes;
  append_to(bytes, size, what);
  return bytes;
}

}  // namespace cppbench::import
