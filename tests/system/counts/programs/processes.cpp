// Processes and threads, and the ways in which they end.

#include <cppbench/cppbench.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "case.h"

namespace app {

CALLED void step() { asm volatile(""); }
CALLED void steps(int count) {
  for (int index = 0; index < count; ++index) step();
}

void wait_for_children() {
  for (int status = 0; wait(&status) > 0;) REQUIRE(status == 0);
}

void forker() {
  steps(10);
  const bool is_child = fork() == 0;
  steps(300'000);
  if (is_child) _exit(0);
}

INLINED void borrowed_child() { _exit(0); }
CALLED void vforker() {
  if (vfork() == 0) borrowed_child();
  steps(1);
}

pthread_barrier_t all_started;

void* worker(void* count) {
  pthread_barrier_wait(&all_started);
  steps(reinterpret_cast<long>(count));
  return nullptr;
}

void* sleeper(void* barrier) {
  steps(2);
  pthread_barrier_wait(static_cast<pthread_barrier_t*>(barrier));
  for (;;) pause();
}

template <int kDepth>
CALLED void left();
template <int kDepth>
CALLED void right();
template <int kDepth>
INLINED void both() {
  if constexpr (kDepth > 0) {
    left<kDepth - 1>();
    right<kDepth - 1>();
  }
}
template <int kDepth>
void left() {
  both<kDepth>();
}
template <int kDepth>
void right() {
  both<kDepth>();
}

void* explorer(void*) {
  pthread_barrier_wait(&all_started);
  left<8>();
  return nullptr;
}

}  // namespace app

CASE(five_steps) { app::steps(5); }

CASE(forked) {
  app::forker();
  app::wait_for_children();
}

CASE(vforked) {
  app::vforker();
  app::wait_for_children();
}

CASE(executed) {
  char name[] = "five_steps";
  char* arguments[] = {const_cast<char*>(program_path), name, nullptr};
  pid_t child = 0;
  REQUIRE(posix_spawn(&child, program_path, nullptr, nullptr, arguments, environ) == 0);
  if (fork() == 0) execv(program_path, arguments);
  app::wait_for_children();
  app::steps(1);
  execv(program_path, arguments);
}

CASE(hostile_housekeeping) {
  for (int file = 0; file < 1024; ++file) close(file);
  REQUIRE(open("own_file", O_CREAT | O_RDWR, 0600) == 0 && chdir("/") == 0 && clearenv() == 0);
  app::left<11>();
}

CASE(many_contexts) { app::left<11>(); }

CASE(ends_by_exit) {
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, nullptr, 2);
  pthread_t thread;
  pthread_create(&thread, nullptr, app::sleeper, &barrier);
  pthread_barrier_wait(&barrier);
  app::steps(3);
  exit(0);
}

CASE(ends_by_quick_exit) {
  app::steps(5);
  _exit(0);
}

CASE(ends_by_abort) {
  app::steps(5);
  abort();
}

CASE(ends_by_kill) {
  app::steps(5);
  raise(SIGKILL);
}

static void run_threads(int waves, int width, long steps, void* (*routine)(void*) = app::worker) {
  pthread_barrier_init(&app::all_started, nullptr, width);
  pthread_t threads[8];
  for (int wave = 0; wave < waves; ++wave) {
    for (int index = 0; index < width; ++index)
      REQUIRE(pthread_create(&threads[index], nullptr, routine, reinterpret_cast<void*>(steps)) == 0);
    for (int index = 0; index < width; ++index) pthread_join(threads[index], nullptr);
  }
}

CASE(busy_threads) { run_threads(1, 8, 200'000); }
CASE(racing_threads) { run_threads(3, 8, 0, app::explorer); }
CASE(short_threads) { run_threads(2'500, 4, 1); }

CASE(regions) {
  app::steps(100);
  for (int round = 0; round < 2; ++round) {
    CPPBENCH_START();
    app::steps(3);
    run_threads(1, 1, 4);
    CPPBENCH_STOP();
    app::steps(100);
  }
}
