// Computes, faults pages in and sleeps, each in a function of its own, then does so again in a child.
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static volatile unsigned long sink;

static inline __attribute__((always_inline)) void mix(long rounds) {
  for (long i = 0; i < rounds; ++i) sink = sink * 3 + 1;
}

__attribute__((noinline)) void compute(long rounds) { mix(rounds); }

__attribute__((noinline)) void touch_pages(void) {
  enum { kPages = 2000, kPageSize = 4096 };
  volatile char* pages = mmap(NULL, kPages * kPageSize, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  madvise((void*)pages, kPages * kPageSize, MADV_NOHUGEPAGE);
  for (int page = 0; page < kPages; ++page) pages[page * kPageSize] = 1;
}

__attribute__((noinline)) void nap(void) {
  usleep(80000);
  sink = 0;
}

int main(int argc, char** argv) {
  const pid_t child = fork();
  compute(argc > 1 ? atol(argv[1]) : 30000000);
  touch_pages();
  nap();
  if (child > 0) waitpid(child, NULL, 0);
  return 0;
}
