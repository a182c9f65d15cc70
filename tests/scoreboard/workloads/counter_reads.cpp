// Cost of two bare reads of the CPU's counter, the least that timing a call can take. Usage: counter_reads
// COUNT
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>

static std::uint64_t read_counter() {
#ifdef __aarch64__
  std::uint64_t ticks;
  asm volatile("mrs %0, cntvct_el0" : "=r"(ticks));
  return ticks;
#else
  return __builtin_ia32_rdtsc();
#endif
}

int main(int argc, char** argv) {
  const std::uint64_t count = argc > 1 ? std::strtoull(argv[1], nullptr, 10) : 20'000'000;
  std::uint64_t sum = 0;
  const auto start = std::chrono::steady_clock::now();
  for (std::uint64_t i = 0; i < count; ++i) {
    const std::uint64_t first = read_counter();
    sum += first ^ read_counter();
  }
  const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
  asm volatile("" : : "r"(sum));
  std::printf("%.2f ns/call\n", took.count() / static_cast<double>(count));
}
