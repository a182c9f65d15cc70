// Usage: figures FILE [OUTPUT]
// Sleeps for the number of microseconds in FILE, prints it and its reciprocal, and crashes if it is negative.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#ifndef EXTRA
#define EXTRA 0
#endif

int main(int argc, char** argv) {
  char text[32] = "";
  FILE* input = fopen(argv[1], "r");
  const long amount = strtol(input != NULL && fgets(text, sizeof text, input) ? text : argv[1], NULL, 10);
  if (amount < 0) abort();
  for (volatile int i = 0; i < 300000; ++i) {
  }
  usleep(amount);
  printf("size %ld\nrate %g\n", amount + EXTRA, 1e6 / (double)(amount + EXTRA + 1));
  if (argc > 2) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    fprintf(fopen(argv[2], "w"), "%ld\n", now.tv_nsec);
  }
  return 0;
}
