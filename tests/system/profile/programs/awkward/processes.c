// Programs that run well alone, and are easy for a profiler to disturb or to misjudge.
#include <cppbench/cppbench.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define WORK(name)                                                             \
  __attribute__((noinline)) void name(unsigned long steps) {                   \
    for (unsigned long step = 0, value = 1; step < steps; ++step) {            \
      value = value * 6364136223846793005UL + 1;                               \
      __asm__ volatile("" : "+r"(value) : "i"(sizeof #name)); /* no folding */ \
    }                                                                          \
  }
WORK(in_main)
WORK(in_thread)

enum { kThreads = 16, kBriefSteps = 80000, kLongSteps = 50000000 };
static pthread_barrier_t barrier;

static void* wake_and_work(void* unused) {
  pthread_barrier_wait(&barrier);
  in_thread(kBriefSteps);
  return unused;
}

static void brief_threads(void) {
  pthread_t threads[kThreads];
  pthread_barrier_init(&barrier, NULL, kThreads);
  for (int index = 0; index < kThreads; ++index) in_main(kBriefSteps);
  for (int index = 0; index < kThreads; ++index) pthread_create(threads + index, NULL, wake_and_work, NULL);
  for (int index = 0; index < kThreads; ++index) pthread_join(threads[index], NULL);
}

static void* outlive(void* first) {
  pthread_join(*(pthread_t*)first, NULL);
  in_thread(kLongSteps);
  return NULL;
}

static void first_thread_ends(void) {
  static pthread_t first, second;
  first = pthread_self();
  pthread_create(&second, NULL, outlive, &first);
  pthread_exit(NULL);
}

static void forks(void) {
  for (int child = 0; child < 50; ++child) {
    if (fork() != 0) continue;
    in_main(kBriefSteps);
    _exit(0);
  }
  while (wait(NULL) > 0) {
  }
}

#define ALLOW(call) BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_##call, 0, 1), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)

static void confined(void) {
  struct sock_filter rules[] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0), ALLOW(exit_group),
                                ALLOW(clock_gettime), BPF_STMT(BPF_RET, SECCOMP_RET_KILL_PROCESS)};
  const struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) abort();
  CPPBENCH_START();
  in_main(kLongSteps);
  CPPBENCH_STOP();
  _exit(0);
}

static void resets_signals(void) {
  const long by_default[4] = {0};
  for (int signal = 1; signal < 64; ++signal) syscall(SYS_rt_sigaction, signal, by_default, NULL, 8);
  in_main(kLongSteps);
}

static void locks_memory(void) {
  if (mlockall(MCL_CURRENT | MCL_FUTURE) != 0) abort();
  in_main(kLongSteps);
}

int main(int count, char** words) {
  const char* name = words[count - 1];
  if (strcmp(name, "brief_threads") == 0) brief_threads();
  if (strcmp(name, "first_thread_ends") == 0) first_thread_ends();
  if (strcmp(name, "forks") == 0) forks();
  if (strcmp(name, "confined") == 0) confined();
  if (strcmp(name, "resets_signals") == 0) resets_signals();
  if (strcmp(name, "locks_memory") == 0) locks_memory();
  return 0;
}
