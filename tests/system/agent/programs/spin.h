#pragma once

#include <time.h>

#define INLINED static inline __attribute__((always_inline))
#define DISTINCT __attribute__((noinline))

INLINED long thread_microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Uses this much CPU time, however busy the machine is, and nearly all of it in user mode. */
INLINED void spin(long microseconds) {
  const long end = thread_microseconds() + microseconds;
  const int steps = microseconds < 1000 ? 5000 : 200000;
  do {
    for (int step = 0; step < steps; ++step) __asm__ volatile("");
  } while (thread_microseconds() < end);
}
