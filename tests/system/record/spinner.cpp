// spinner [MILLISECONDS]: two threads spin, for that much CPU time or until stdin ends. It prints the second
// thread's id, and exits with 1 if a blocked call was interrupted.
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <thread>

// std::atomic would add an inlined frame, which takes the samples.
bool running = true;

[[gnu::noinline]] void spin_left() {
  while (__atomic_load_n(&running, __ATOMIC_RELAXED)) {
  }
}

[[gnu::noinline]] void spin_right() {
  std::printf("%ld\n", syscall(SYS_gettid));
  std::fflush(stdout);
  while (__atomic_load_n(&running, __ATOMIC_RELAXED)) {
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
  __atomic_store_n(&running, false, __ATOMIC_RELAXED);
  left.join();
  right.join();
  return unharmed ? 0 : 1;
}
