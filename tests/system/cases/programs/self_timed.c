/* It makes a fixed number of short calls, a random number, or as many as it can in 60 ms of some clock. */
#include <stdio.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#include "work.h"

static double wall_ms(void) {
  struct timeval now;
  gettimeofday(&now, NULL);
  return 1e3 * (double)now.tv_sec + (double)now.tv_usec / 1e3;
}

static double cpu_ms(void) { return 1e3 * (double)clock() / CLOCKS_PER_SEC; }

static void work(void) {
  for (int call = 0; call < 500; ++call) heavy_part(1);
}

/* Each run makes a tenth more rounds than the one before. */
static long rounds_of_this_run(void) {
  FILE* file = fopen("runs", "a");
  fputc('.', file);
  long rounds = 2000;
  for (long run = ftell(file) % 20; run > 0; --run) rounds += rounds / 10;
  fclose(file);
  return rounds;
}

int main(int argc, char** argv) {
  const char* mode = argv[argc - 1];
  if (strcmp(mode, "wall") == 0 || strcmp(mode, "cpu") == 0) {
    double (*const now)(void) = mode[0] == 'w' ? wall_ms : cpu_ms;
    for (const double end = now() + 60; now() < end;) work();
    return 0;
  }
  for (long round = strcmp(mode, "fixed") == 0 ? 40000 : rounds_of_this_run(); round > 0; --round) work();
  return 0;
}
