/* Sleeps mark what is inside the measured time and what is outside. */
#define _GNU_SOURCE
#include <cppbench/cppbench.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char* chosen(void) { return getenv("CASE") != NULL ? getenv("CASE") : ""; }
static int is(const char* name) { return strcmp(chosen(), name) == 0; }
static int begins(const char* prefix) { return strncmp(chosen(), prefix, strlen(prefix)) == 0; }

static void inside(void) { usleep(50000); }
static void outside(void) { usleep(300000); }

__attribute__((constructor)) static void before_main(void) {
  if (is("early_exit")) exit(0);
  if (begins("ends_")) outside();
}

static int end(char** argv) {
  atexit(outside);
  at_quick_exit(outside);
  inside();
  if (is("ends_by_exit")) exit(0);
  if (is("ends_by__exit")) _exit(0);
  if (is("ends_by_quick_exit")) quick_exit(0);
  if (is("ends_by_exec")) execle(argv[0], argv[0], (char*)NULL, (char*[]){NULL});
  return 0;
}

/* Each child ends in another way, and none of them is the parent's end. */
static int have_children(char** argv) {
  CPPBENCH_START();
  for (int way = 0; way < 4; ++way) {
    if (fork() == 0) {
      CPPBENCH_STOP();
      if (way == 0) return 0;
      if (way == 1) exit(0);
      if (way == 2) _exit(0);
      unsetenv("CASE");
      execv(argv[0], argv);
    }
    wait(NULL);
  }
  usleep(300000);
  return 0;
}

static int have_regions(void) {
  for (int round = 0; round < 2; ++round) {
    CPPBENCH_START();
    CPPBENCH_START();
    CPPBENCH_STOP();
    inside();
    CPPBENCH_STOP();
    outside();
  }
  return 0;
}

static int check_preparation(int argc, char** argv) {
  char input[16] = "";
  const int as_given = argc == 5 && strcmp(argv[1], "") == 0 && strcmp(argv[2], "a b") == 0 &&
                       strcmp(argv[3], "%41~\t\n.") == 0 && strcmp(argv[4], "\xc3\xa9") == 0;
  if (!as_given) return 10;
  if (fgets(input, sizeof input, stdin) == NULL || strcmp(input, "input") != 0) return 11;
  if (strcmp(getenv("GREETING"), "x=y z") != 0) return 12;
  return unlink("token") == 0 ? 0 : 13;
}

static int flood(void) {
  static char block[1 << 20];
  for (int count = 0; count < 1024; ++count) {
    if (write(1, block, sizeof block) < 0 || (count < 256 && write(2, block, sizeof block) < 0)) return 1;
  }
  return getchar() == EOF ? 0 : 1;
}

static int count_aloud(void) {
  for (int number = 1000000; number < 2000000; ++number)
    printf("%d%s", number, number % 3 == 0 ? "\n" : " \n");
  return fputs("done", stderr) < 0;
}

/* One child stays in the group, and its child leaves the session. All three write their ids to $PIDS. */
static int linger(int for_ever) {
  int ready[2];
  if (pipe(ready) != 0) return 1;
  const int is_parent = fork() != 0;
  if (!is_parent && fork() == 0) setsid();
  FILE* file = fopen(getenv("PIDS"), "a");
  fprintf(file, "%d\n", getpid());
  fclose(file);
  close(ready[1]);
  char nothing = 0;
  if (read(ready[0], &nothing, 1) != 0) return 1;
  if (for_ever || !is_parent) sleep(600);
  return 0;
}

static int touch_memory(void) {
  volatile char* memory = malloc(64 << 20);
  for (int offset = 0; offset < 64 << 20; offset += 4096) memory[offset] = 1;
  return 0;
}

static int count_cores(void) {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof cores, &cores);
  return CPU_COUNT(&cores) - 1;
}

static int misbehave(void) {
  for (int line = 0; line < 5000; ++line) fprintf(stderr, "line %d\n", line);
  fputs("last words \033[2J\n", stderr);
  if (is("fails_by_abort")) abort();
  if (is("fails_by_hanging")) sleep(600);
  return 3;
}

int main(int argc, char** argv) {
  if (begins("ends_")) return end(argv);
  if (begins("fails_")) return misbehave();
  if (begins("lingers")) return linger(is("lingers_for_ever"));
  if (is("children")) return have_children(argv);
  if (is("regions")) return have_regions();
  if (is("prepared")) return check_preparation(argc, argv);
  if (is("flood")) return flood();
  if (is("counts_aloud")) return count_aloud();
  if (is("large")) return touch_memory();
  if (is("pinned")) return count_cores();
  return 0;
}
