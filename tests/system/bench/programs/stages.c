// Two stages of work. CHECKSUM_ROUNDS is the slowdown that the tests inject.
#include <stdio.h>

static unsigned mix(unsigned state) {
  for (int i = 0; i < 100000; ++i) state = (state ^ (state >> 7)) * 1664525 + 1013904223;
  return state;
}

static unsigned checksum_block(unsigned state) {
  for (int i = 0; i < 100000; ++i) state = (state ^ (state >> 9)) * 22695477 + 1;
  return state;
}

int main(int argc, char** argv) {
  (void)argv;
  unsigned state = (unsigned)argc;
  for (int round = 0; round < 10; ++round) state = mix(state);
  for (int round = 0; round < CHECKSUM_ROUNDS; ++round) state = checksum_block(state);
  printf("%u\n", state);
  return 0;
}
