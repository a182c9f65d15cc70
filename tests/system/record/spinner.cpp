// spinner [MILLISECONDS]: two threads spin, for that much CPU time or until stdin ends. It prints the second
// thread's id, and exits with 1 if a blocked call was interrupted.
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <thread>

std::atomic<bool> running{true};

[[gnu::noinline]] void spin_left() {
  while (running.load(std::memory_order_relaxed)) {
  }
}

[[gnu::noinline]] void spin_right() {
  std::printf("%ld\n", syscall(SYS_gettid));
  std::fflush(stdout);
  while (running.load(std::memory_order_relaxed)) {
  }
}

int main(int argc, char** argv) {
  std::thread left(spin_left);
  std::thread right(spin_right);
  bool unharmed = true;
  if (argc > 1) {
    while (std::clock() < std::atol(argv[1]) * (CLOCKS_PER_SEC / 1000)) unharmed &= usleep(10'000) == 0;
  } else {
    char byte = 0;
    unharmed = read(STDIN_FILENO, &byte, 1) == 0;
  }
  running = false;
  left.join();
  right.join();
  return unharmed ? 0 : 1;
}
