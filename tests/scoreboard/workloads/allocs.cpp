// Short-lived allocations below a few frames, beside a live set of 64 MiB.
// The arguments are the allocations of each thread, and the threads.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

[[gnu::noinline]] void* allocate(std::size_t size) {
  void* block = std::malloc(size);
  asm volatile("" : "+r"(block));
  return block;
}

[[gnu::noinline]] void churn(long count) {
  for (long i = 0; i < count; ++i) std::free(allocate(16 + i % 8 * 16));
}

[[gnu::noinline]] void hold(std::vector<void*>& live) {
  for (void*& block : live) block = allocate(1024);
}

int main(int argc, char** argv) {
  const long count = argc > 1 ? std::atol(argv[1]) : 10'000'000;
  std::vector<std::thread> others(argc > 2 ? std::atol(argv[2]) - 1 : 0);
  std::vector<void*> live(65'536);
  hold(live);
  const auto start = std::chrono::steady_clock::now();
  for (std::thread& other : others) other = std::thread(churn, count);
  churn(count);
  for (std::thread& other : others) other.join();
  const std::chrono::duration<double, std::nano> took = std::chrono::steady_clock::now() - start;
  for (void* block : live) std::free(block);
  std::fprintf(stderr, "%.1f ns for an allocation and its release\n",
               took.count() / static_cast<double>(count));
}
