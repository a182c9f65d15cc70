// Many threads, all alive at once. Usage: crowd THREADS CALLS_EACH
#include <pthread.h>

#include <cstdint>
#include <cstdlib>
#include <vector>

static std::uint64_t calls_each;
static pthread_barrier_t everyone;

[[gnu::noinline]] std::uint64_t leaf(std::uint64_t x) {
  asm volatile("" : "+r"(x));
  return x + 1;
}

static void* work(void* /*unused*/) {
  pthread_barrier_wait(&everyone);
  for (std::uint64_t x = 0; x < calls_each;) x = leaf(x);
  pthread_barrier_wait(&everyone);
  return nullptr;
}

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  std::vector<pthread_t> threads(std::strtoul(argv[1], nullptr, 10));
  calls_each = std::strtoull(argv[2], nullptr, 10);
  pthread_barrier_init(&everyone, nullptr, static_cast<unsigned>(threads.size()));
  for (pthread_t& thread : threads) {
    if (pthread_create(&thread, nullptr, work, nullptr) != 0) return 1;
  }
  for (const pthread_t thread : threads) pthread_join(thread, nullptr);
}
