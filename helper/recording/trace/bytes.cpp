#include "recording/trace/bytes.h"

#include <sys/mman.h>

#include "format/trace.h"
#include "support/error.h"

namespace cppbench::recording::trace {

bool has_header(const TraceFile& file, std::uint32_t magic, std::size_t header_size) {
  if (file.bytes.size() < sizeof magic) return false;
  const auto found = load<std::uint32_t>(file.bytes.data());
  if (found == 0) return false;
  if (found != magic) {
    fail("{} is not part of a CppBench trace: its magic number is {:#010x}, not {:#010x}", file.name, found,
         magic);
  }
  if (file.bytes.size() < header_size) return false;
  const auto version = load<std::uint32_t>(file.bytes.data() + sizeof magic);
  if (version > format::trace::kVersion) {
    fail("{} has trace version {}, and this CppBench reads up to version {}; use a newer CppBench", file.name,
         version, format::trace::kVersion);
  }
  return true;
}

void fail_damaged(const TraceFile& file, const char* position, std::string_view fault) {
  fail("{} is damaged at byte {}: {}; profile again to record a new trace", file.name,
       position - file.bytes.data(), fault);
}

void PageReleaser::release_before(const TraceFile& file, const char* position) {
  // Each of a thousand threads keeps up to a step resident.
  constexpr std::size_t kStep = 64 << 10;
  const std::size_t read = static_cast<std::size_t>(position - file.bytes.data()) / kStep * kStep;
  if (!file.mapped || read <= released_) return;
  madvise(const_cast<char*>(file.bytes.data()) + released_, read - released_, MADV_DONTNEED);
  released_ = read;
}

}  // namespace cppbench::recording::trace
