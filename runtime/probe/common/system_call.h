#pragma once

#include <stdint.h>
#include <sys/syscall.h>

#pragma GCC visibility push(hidden)
namespace cppbench::probe {

long raw_system_call(long number, long a, long b, long c, long d, long e, long f);

/// Returns the result, or minus the error's number. It leaves errno alone, needs no relocation and no C
/// library, and the syscalls pass does not count it.
template <typename... Arguments>
long system_call(long number, Arguments... arguments) {
  // The cast takes pointers and integers alike.
  const long words[6] = {(long)arguments...};
  return raw_system_call(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

inline bool failed(long result) { return static_cast<unsigned long>(result) > -4096UL; }

inline int process_id() { return static_cast<int>(system_call(SYS_getpid)); }
inline int thread_id() { return static_cast<int>(system_call(SYS_gettid)); }

/// Any clock, by a system call. Returns 0 if there is no such clock.
uint64_t read_clock_ns(int clock);

}  // namespace cppbench::probe
#pragma GCC visibility pop
