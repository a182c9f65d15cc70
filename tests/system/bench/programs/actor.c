// Does what its first argument says.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The number of runs before this one, counted in a file.
static long runs_before(const char* path) {
  FILE* file = fopen(path, "a");
  const long count = ftell(file);
  fputc('.', file);
  fclose(file);
  return count;
}

static void hang_with_a_child(const char* path) {
  const pid_t child = fork();
  if (child != 0) {
    FILE* file = fopen(path, "w");
    fprintf(file, "%d %d\n", getpid(), child);
    fclose(file);
  }
  for (;;) pause();
}

int main(int argc, char** argv) {
  const char* role = argc > 1 ? argv[1] : "";
  if (strcmp(role, "sleep") == 0) usleep(1000 * atoi(argv[2]));
  if (strcmp(role, "drift") == 0) usleep(4000 * runs_before(argv[2]));
  if (strcmp(role, "crash-on-third") == 0 && runs_before(argv[2]) == 2) {
    fputs("the last words\n", stderr);
    raise(SIGSEGV);
  }
  if (strcmp(role, "hang-if-set") == 0 && getenv("HANG_FILE") != NULL) hang_with_a_child(getenv("HANG_FILE"));
  return 0;
}
