#pragma once

#include <cstdint>
#include <cstring>
#include <utility>

#include "recording/trace/trace.h"

namespace cppbench::recording::trace {

template <typename Value>
Value load(const char* bytes) {
  Value value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

/// Checks the magic number and the version that each of our files starts with. Returns false for a file
/// that ends before `header_size`, or that the program died before it could fill in.
bool has_header(const TraceFile& file, std::uint32_t magic, std::size_t header_size);

[[noreturn]] void fail_damaged(const TraceFile& file, const char* position, std::string_view fault);

/// Keeps the pages of a large mapped file from piling up in our resident memory.
class PageReleaser {
 public:
  void release_before(const TraceFile& file, const char* position);

 private:
  std::size_t released_ = 0;
};

}  // namespace cppbench::recording::trace
