#pragma once

/* CHANGED is 1 in the candidate of a comparison. Each step waits for the one before, so that a function's
 * time follows its steps wherever the linker puts it. */
#ifndef CHANGED
#define CHANGED 0
#endif

#define WORK(name)                                                  \
  __attribute__((noinline)) static unsigned long name(long steps) { \
    unsigned long value = 1;                                        \
    for (long step = 0; step < steps; ++step) {                     \
      value = value * 3 + 1;                                        \
      __asm__ __volatile__("" : "+r"(value));                       \
      value *= value;                                               \
    }                                                               \
    return value;                                                   \
  }

WORK(heavy_part)
WORK(light_part)
WORK(rare_part)
WORK(preparation)
