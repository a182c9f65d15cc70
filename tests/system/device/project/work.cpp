// Spends its time in a shared library and in libc, on two threads, and makes five writes.
#include <cppbench/cppbench.h>
#include <unistd.h>

#include <cstdint>
#include <cstring>
#include <thread>
#include <vector>

std::uint64_t mix(std::uint64_t value);

[[gnu::noinline]] void compute() {
  CPPBENCH_ZONE("computing");
  std::uint64_t value = 1;
  for (int call = 0; call < 50; ++call) value = mix(value);
  cppbench::keep(value);
}

[[gnu::noinline]] void scan() {
  std::vector<char> text(1 << 20, 'a');
  for (int call = 0; call < 20; ++call) cppbench::keep(std::memchr(text.data(), 'b' + call, text.size()));
}

[[gnu::noinline]] bool report() {
  for (int line = 0; line < 5; ++line)
    if (write(STDOUT_FILENO, "done\n", 5) != 5) return false;
  return true;
}

int main() {
  std::thread other(compute);
  other.join();
  compute();
  scan();
  return report() ? 0 : 1;
}
