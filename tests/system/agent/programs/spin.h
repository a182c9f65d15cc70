#pragma once

#include <time.h>

#define INLINED static inline __attribute__((always_inline))
#define DISTINCT __attribute__((noinline))

INLINED long thread_microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

/* Uses this much CPU time, however busy the machine is, and nearly all of it in user mode. It reads the clock
   seldom, because each reading invites the scheduler to switch threads. */
INLINED void spin(long microseconds) {
  const long start = thread_microseconds();
  long steps = 2000;
  for (long done = 0, used = 0; used < microseconds;) {
    for (long step = 0; step < steps; ++step) __asm__ volatile("");
    done += steps;
    used = thread_microseconds() - start + 1;
    const long half_of_rest = done * (microseconds - used) / used / 2;
    steps = 2000 + (half_of_rest < 8 * done ? half_of_rest : 8 * done);
  }
}
