// Signal handlers, fibers and coroutines. These cases print their own counts.

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>
#include <ucontext.h>

#include <coroutine>

#include "case.h"

namespace app {

volatile long handled;

CALLED void leaf() { asm volatile(""); }
CALLED void shared_work() { leaf(); }
CALLED void handler_work() { shared_work(); }
void handler(int) {
  handler_work();
  handled = handled + 1;
}

void start_timer(void (*action)(int), int flags) {
  struct sigaction settings = {};
  settings.sa_handler = action;
  settings.sa_flags = flags;
  sigaction(SIGALRM, &settings, nullptr);
  const itimerval often = {{0, 200}, {0, 200}};
  setitimer(ITIMER_REAL, &often, nullptr);
}

void interrupted(int flags) {
  start_timer(handler, flags);
  long own_calls = 0;
  for (; handled < 200; ++own_calls) shared_work();
  signal(SIGALRM, SIG_IGN);
  REPORT(handler, handled);
  REPORT(handler_work, handled);
  REPORT(shared_work, handled + own_calls);
  REPORT(leaf, handled + own_calls);
}

sigjmp_buf timeout_target;
void timeout_handler(int) { siglongjmp(timeout_target, 1); }
CALLED void after_timeouts() { leaf(); }
CALLED void timed_out() {
  static volatile int timeouts;
  if (sigsetjmp(timeout_target, 1) == 0) start_timer(timeout_handler, 0);
  for (timeouts = timeouts + 1; timeouts < 100;) shared_work();
  signal(SIGALRM, SIG_IGN);
  after_timeouts();
}

constexpr int kFibers = 4;
constexpr int kTurns = 2'000;
ucontext_t scheduler;
ucontext_t fibers[kFibers];

CALLED void yield(int fiber) { swapcontext(&fibers[fiber], &scheduler); }
CALLED void turn(int fiber) {
  leaf();
  yield(fiber);
  leaf();
}
void fiber_main(int fiber) {
  for (int index = 0; index < kTurns; ++index) turn(fiber);
}
CALLED void resume(int fiber) { swapcontext(&scheduler, &fibers[fiber]); }

void* run_fibers(void* high_stacks) {
  constexpr int kSize = 64 * 1024;
  static char low_stacks[kFibers][kSize];
  for (int fiber = 0; fiber < kFibers; ++fiber) {
    getcontext(&fibers[fiber]);
    fibers[fiber].uc_stack.ss_sp =
        fiber % 2 ? low_stacks[fiber] : static_cast<char*>(high_stacks) + fiber * kSize;
    fibers[fiber].uc_stack.ss_size = kSize;
    fibers[fiber].uc_link = &scheduler;
    makecontext(&fibers[fiber], reinterpret_cast<void (*)()>(fiber_main), 1, fiber);
  }
  for (int index = 0; index <= kTurns; ++index) {
    for (int fiber = 0; fiber < kFibers; ++fiber) resume(fiber);
  }
  return nullptr;
}

INLINED void failing() {
  if (yes) throw 1;
}
CALLED void recover() { asm volatile(""); }

}  // namespace app

struct Task {
  struct promise_type {
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { abort(); }
  };
  std::coroutine_handle<> handle;
};

namespace app {

Task coroutine() {
  for (int index = 0; index < 10; ++index) {
    leaf();
    co_await std::suspend_always{};
    try {
      failing();
    } catch (int) {
      recover();
    }
  }
}

void* resumer(void* task) {
  static_cast<Task*>(task)->handle.resume();
  return nullptr;
}

}  // namespace app

CASE(signals) { app::interrupted(0); }

// The alternate stack lies above the frames that are interrupted.
CASE(signals_on_alternate_stack) {
  char memory[128 * 1024];
  stack_t alternate = {};
  alternate.ss_sp = memory;
  alternate.ss_size = sizeof memory;
  sigaltstack(&alternate, nullptr);
  app::interrupted(SA_ONSTACK);
}

CASE(timeouts) { app::timed_out(); }

CASE(fibers) {
  char stacks_above_the_thread[app::kFibers * 64 * 1024];
  pthread_t thread;
  pthread_create(&thread, nullptr, app::run_fibers, stacks_above_the_thread);
  pthread_join(thread, nullptr);
  REPORT(fiber_main, app::kFibers);
  REPORT(turn, app::kFibers * app::kTurns);
  REPORT(yield, app::kFibers * app::kTurns);
  REPORT(leaf, 2 * app::kFibers * app::kTurns);
  REPORT(resume, app::kFibers * (app::kTurns + 1));
}

CASE(coroutines) {
  Task task = app::coroutine();
  while (!task.handle.done()) {
    pthread_t thread;
    pthread_create(&thread, nullptr, app::resumer, &task);
    pthread_join(thread, nullptr);
  }
  task.handle.destroy();
  REPORT(coroutine, 1);
  REPORT(resumer, 10);
  REPORT(leaf, 10);
  REPORT(failing, 10);
  REPORT(recover, 10);
}
