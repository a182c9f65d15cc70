// One program for the timeline's cases. Usage: cases NAME [NUMBER]
#include <cppbench/cppbench.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define NOINLINE __attribute__((noinline))
#define UNHOOKED __attribute__((no_instrument_function))

extern "C" int zone_in_c(int leave_early);

NOINLINE void tiny(long value) { cppbench::keep(value); }

NOINLINE void call_tiny(long calls) {
  for (long call = 0; call < calls; ++call) tiny(call);
}

NOINLINE void nap(int milliseconds) { usleep(milliseconds * 1000); }

UNHOOKED inline long thread_time_ns() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

template <int kInstance>
NOINLINE void burn(int milliseconds) {
  for (const long end = thread_time_ns() + milliseconds * 1'000'000L; thread_time_ns() < end;) {
    for (long step = 0; step < 50'000; ++step) cppbench::keep(step + kInstance);
  }
}

void run_thread(void* (*body)(void*)) {
  pthread_t thread;
  if (pthread_create(&thread, nullptr, body, nullptr) != 0) exit(3);
  pthread_join(thread, nullptr);
}

void* worker(void* /*unused*/) {
  pthread_setname_np(pthread_self(), "worker");
  CPPBENCH_ZONE("working");
  burn<0>(20);
  nap(80);
  return nullptr;
}

UNHOOKED void* bystander(void* /*unused*/) {
  pthread_setname_np(pthread_self(), "bystander");
  usleep(5000);
  return nullptr;
}

NOINLINE void throw_in_zone() {
  CPPBENCH_ZONE("thrown");
  throw 1;
}

NOINLINE void recurse(int depth) {
  if (depth > 1) recurse(depth - 1);
  cppbench::keep(depth);
}

void frames() {
  for (int frame = 0; frame < 10; ++frame) {
    CPPBENCH_FRAME("video");
    CPPBENCH_ZONE("frame");
    CPPBENCH_COUNTER("queue", frame - 2.5);
    CPPBENCH_MONOTONIC_COUNTER("sent", frame == 7 ? 0 : frame);
    CPPBENCH_ZONE("draw");
    nap(2);
  }
  CPPBENCH_RESET();
  nap(30);
  CPPBENCH_FRAME("video");
}

void markers() {
  frames();
  char name[16];
  for (int level = 0; level < 2; ++level) {
    snprintf(name, sizeof name, "level %d", level);
    CPPBENCH_ZONE(name);
  }
  CPPBENCH_MARK("\"<b>\\\n\x1b[31m");
  CPPBENCH_ZONE_END("never begun");
  try {
    throw_in_zone();
  } catch (int) {
    zone_in_c(1);
  }
  recurse(600);
  run_thread(worker);
  run_thread(bystander);
}

void* short_thread(void* /*unused*/) {
  tiny(0);
  return nullptr;
}

void children(const char* self) {
  call_tiny(1);
  if (fork() == 0) {
    call_tiny(30'000);
    _exit(0);
  }
  if (fork() == 0) execl(self, self, "calls", "200", nullptr);
  call_tiny(30'000);
  while (wait(nullptr) > 0) {
  }
}

volatile sig_atomic_t signals_handled = 0;

void on_signal(int /*number*/) {
  CPPBENCH_ZONE("in handler");
  signals_handled = signals_handled + 1;
}

void signals() {
  signal(SIGALRM, on_signal);
  const itimerval often = {{0, 100}, {0, 100}};
  const itimerval never = {};
  setitimer(ITIMER_REAL, &often, nullptr);
  call_tiny(400'000);
  setitimer(ITIMER_REAL, &never, nullptr);
  CPPBENCH_COUNTER("handled", signals_handled);
}

void without_surroundings() {
  for (int descriptor = 0; descriptor < 1024; ++descriptor) close(descriptor);
  clearenv();
  if (chdir("/") == 0) call_tiny(100'000);
}

template <int kInstance>
void burn_in_zone(const char* name) {
  CPPBENCH_MARK(name);
  CPPBENCH_ZONE(name);
  burn<kInstance>(6);
}

int main(int argc, char** argv) {
  const auto is = [&](const char* name) { return strcmp(argv[1], name) == 0; };
  const long number = argc > 2 ? atol(argv[2]) : 0;
  if (is("markers")) markers();
  if (is("calls") || is("killed")) call_tiny(number);
  if (is("killed")) raise(SIGKILL);
  if (is("children")) children(argv[0]);
  if (is("signals")) signals();
  if (is("alone")) without_surroundings();
  for (long thread = 0; is("threads") && thread < number; ++thread) run_thread(short_thread);
  for (long round = 0; is("alternate") && round < number; ++round) {
    burn_in_zone<1>("first");
    burn_in_zone<2>("second");
  }
  return 0;
}
