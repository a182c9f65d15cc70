#pragma once

// Enough to be sampled for certain, and different on each line, so that no two functions are folded.
#define WORK() \
  for (volatile int left = 8'000'000 + __LINE__; left > 0;) left = left - 1

inline void in_both_modules() { WORK(); }
static inline void static_in_header() { WORK(); }

void call_first_twin();
void call_second_twin();
void call_made();
