#include "probe/common/peak_memory.h"

#include <fcntl.h>
#include <sys/resource.h>

#include "probe/common/system_call.h"

namespace cppbench::probe {
namespace {

/// The C library's searches would be paged in just for this, and raise the peak.
uint32_t number_after(const char* label, const char* text, const char* end) {
  const char* wanted = label;
  for (; text != end && *wanted != '\0'; ++text) wanted = *text == *wanted ? wanted + 1 : label;
  uint32_t number = 0;
  for (; text != end && *text != '\n'; ++text) {
    if (*text >= '0' && *text <= '9') number = number * 10 + (*text - '0');
  }
  return number;
}

}  // namespace

uint32_t peak_memory_kib() {
  const long file = system_call(SYS_openat, AT_FDCWD, "/proc/self/status", O_RDONLY | O_CLOEXEC);
  if (failed(file)) return 0;
  char status[1024];
  const long size = system_call(SYS_read, file, status, sizeof status);
  system_call(SYS_close, file);
  const uint32_t own = size > 0 ? number_after("VmHWM:", status, status + size) : 0;

  // The kernel's own layout of rusage: two times, then the peak.
  long children[18] = {};
  system_call(SYS_getrusage, RUSAGE_CHILDREN, children);
  const auto largest_child = static_cast<uint32_t>(children[4]);
  return own != 0 && largest_child > own ? largest_child : own;
}

}  // namespace cppbench::probe
