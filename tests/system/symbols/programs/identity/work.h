#pragma once

#define SPIN(rounds)                                               \
  do {                                                             \
    for (volatile int left = (rounds); left > 0;) left = left - 1; \
  } while (false)

// Enough to be sampled for certain, and different on each line, so that no two functions are folded.
#define WORK() SPIN(8'000'000 + __LINE__)

inline void in_both_modules() { SPIN(8'100'000); }
static inline void static_in_header() { SPIN(8'200'000); }

void call_first_twin();
void call_second_twin();
void call_made();
