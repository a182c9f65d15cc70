// Two workers hash blocks that the main thread reads and writes, beside two idle threads and a heartbeat.
// -DSLOWER=1, 2 or 3 adds a regression to compress(), to index_block() or to flush().
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <thread>
#include <vector>

namespace {

std::mutex mutex;
std::condition_variable changed;
bool is_done = false;
std::atomic<int> blocks_left = 24;

[[gnu::always_inline]] inline std::uint64_t mix(std::uint64_t value, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    value = (value ^ value >> 13) * 0x9e3779b97f4a7c15;
    asm volatile("" : "+r"(value));
  }
  return value;
}

[[gnu::noinline]] std::uint64_t hash_block(std::uint64_t block) { return mix(block, 400'000); }
[[gnu::noinline]] std::uint64_t compress(std::uint64_t block) {
  return mix(block, SLOWER == 1 ? 220'000 : 100'000);
}

[[gnu::noinline]] std::uint64_t index_block(std::uint64_t block) {
  return mix(block, SLOWER == 2 ? 2'500'000 : 500'000);
}

[[gnu::noinline]] void flush(int file, std::uint64_t sum) {
  const std::vector<std::uint64_t> page(512, sum);
  if (pwrite(file, page.data(), 4096, 0) < 0 || fdatasync(file) != 0) _exit(1);
  usleep(SLOWER == 3 ? 6000 : 1000);
}

void work() {
  for (int block = 0; (block = blocks_left--) > 0;) compress(hash_block(block));
}

void idle() {
  std::unique_lock lock(mutex);
  changed.wait(lock, [] { return is_done; });
}

void beat() {
  std::unique_lock lock(mutex);
  while (!changed.wait_for(lock, std::chrono::milliseconds(2), [] { return is_done; })) continue;
}

}  // namespace

int main() {
  const int file = open("pipeline.out", O_WRONLY | O_CREAT, 0600);
  std::vector<std::thread> helpers;
  for (const auto role : {idle, idle, beat}) helpers.emplace_back(role);
  std::thread first(work);
  std::thread second(work);
  first.join();
  second.join();
  flush(file, index_block(1));
  {
    const std::lock_guard lock(mutex);
    is_done = true;
  }
  changed.notify_all();
  for (std::thread& helper : helpers) helper.join();
}
