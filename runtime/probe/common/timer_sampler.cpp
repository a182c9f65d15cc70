#include "probe/common/timer_sampler.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <time.h>
#include <ucontext.h>

#include "probe/common/loaded_modules.h"
#include "probe/common/ring_writer.h"
#include "probe/common/session.h"
#include "probe/common/system_call.h"
#include "probe/common/thread_starts.h"

#if defined(__x86_64__)
// The other architectures' kernels bring their own way back from a signal handler.
extern "C" void cppbench_return_from_signal();
asm(".pushsection .text\n"
    ".type cppbench_return_from_signal, @function\n"
    "cppbench_return_from_signal:\n"
    "movq $15, %rax\n"
    "syscall\n"
    ".size cppbench_return_from_signal, . - cppbench_return_from_signal\n"
    ".popsection");
#endif

namespace cppbench::probe {
namespace {

/// The C library keeps this signal for itself, so a program can neither block it, wait for it nor replace its
/// handler, as many do with SIGPROF. The library's own uses are passed on.
constexpr int kTimerSignal = 33;

using SignalHandler = void (*)(int, siginfo_t*, void*);

struct KernelSignalAction {
  SignalHandler handler;
  unsigned long flags;
  void (*restorer)();
  uint32_t mask[2];
};

SignalHandler library_handler;
void* guard_timer;
pthread_key_t timer_key;
pthread_key_t stack_top_key;

format::Registers interrupted_registers(const ucontext_t& context) {
  const auto* words = reinterpret_cast<const uintptr_t*>(&context.uc_mcontext);
#if defined(__x86_64__)
  return format::gather_registers(words,
                                  {16, 7, 16, false, {13, 12, 14, 11, 9, 8, 10, 15, 0, 1, 2, 3, 4, 5, 6, 7}});
#elif defined(__i386__)
  return format::gather_registers(words, {8, 4, 14, false, {11, 10, 9, 8, 7, 6, 5, 4}});
#elif defined(__aarch64__)
  return format::gather_registers(words + 1, format::kAarch64Order);
#else
  return format::gather_registers(words + 3, format::kArmOrder);
#endif
}

/// These clocks advance by whole ticks, at the moments when the timer can fire. A thread that lives for a
/// tenth of a tick is hit once in ten lives and then weighs a whole tick, which is right on average.
int tick_clock_of_this_thread() {
  constexpr int kThisThread = -8 | 4;
  return kThisThread | (control().timer == format::TimerClock::user ? 1 : 0);
}

format::ThreadEntry describe_this_thread(uintptr_t stack_top) {
  // perf needs only the stack, and so no system call that a seccomp filter could object to.
  if (control().timer == format::TimerClock::off) return {0, 0, stack_top, {}};
  format::ThreadEntry thread{
      read_clock_ns(tick_clock_of_this_thread()), read_clock_ns(CLOCK_THREAD_CPUTIME_ID), stack_top, {}};
  system_call(SYS_prctl, PR_GET_NAME, thread.name);
  return thread;
}

void send_thread(format::EntryKind kind, uintptr_t stack_top) {
  const format::ThreadEntry thread = describe_this_thread(stack_top);
  const RingEntry entry(sizeof thread);
  if (entry) memcpy(entry.payload(), &thread, sizeof thread);
  entry.send_from_thread(kind);
}

/// A fiber or a signal's own stack has no known top, so it is copied as far as memory can be read.
size_t stack_size_to_copy(uintptr_t sp, uintptr_t top) {
  constexpr uintptr_t kPage = 4096;
  constexpr uintptr_t kUnknownDepth = uintptr_t{64} * 1024;
  const uintptr_t wanted = top - sp <= format::kDeepestStack ? top - sp : kUnknownDepth;
  for (uintptr_t page = sp & ~(kPage - 1); page < sp + wanted; page += kPage) {
    if (!is_readable_in_handler(page)) return page > sp ? page - sp : 0;
  }
  return wanted;
}

void take_sample(int signal, siginfo_t* cause, void* context) {
  if (cause->si_code != SI_TIMER) {
    if (library_handler != nullptr) library_handler(signal, cause, context);
    return;
  }
  send_maps_if_changed();
  const auto stack_top = reinterpret_cast<uintptr_t>(cause->si_value.sival_ptr);
  const format::SampleEntry sample{describe_this_thread(stack_top),
                                   interrupted_registers(*static_cast<ucontext_t*>(context))};
  const auto sp = static_cast<uintptr_t>(sample.registers.sp());
  const size_t size = stack_size_to_copy(sp, stack_top);
  const RingEntry entry(sizeof sample + size);
  if (!entry) return;
  memcpy(entry.payload(), &sample, sizeof sample);
  memcpy(entry.payload() + sizeof sample, reinterpret_cast<const void*>(sp), size);
  entry.send_from_thread(format::EntryKind::sample);
}

void delete_timer(void* timer_plus_one) {
  system_call(SYS_timer_delete, reinterpret_cast<uintptr_t>(timer_plus_one) - 1);
}

void end_sampled_thread(void* timer) {
  delete_timer(timer);
  report_thread_end();
}

/// Raises the signal in this thread at each tick of its CPU time. Returns the timer plus one, or null.
void* start_timer(int signal, uintptr_t value) {
  sigevent event{};
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = signal;
  event.sigev_value.sival_ptr = reinterpret_cast<void*>(value);
  event._sigev_un._tid = thread_id();
  int timer = 0;
  if (failed(system_call(SYS_timer_create, tick_clock_of_this_thread(), &event, &timer))) return nullptr;
  const long every_tick[4] = {0, 100'000, 0, 1};
  system_call(SYS_timer_settime, timer, 0, every_tick, nullptr);
  return reinterpret_cast<void*>(static_cast<uintptr_t>(timer) + 1);
}

void set_handler(int signal, SignalHandler handler) {
  KernelSignalAction action{handler, SA_SIGINFO | SA_RESTART | SA_ONSTACK, nullptr, {~0U, ~0U}};
#if defined(__x86_64__)
  constexpr unsigned long kHasRestorer = 0x04000000;
  action.flags |= kHasRestorer;
  action.restorer = cppbench_return_from_signal;
#endif
  system_call(SYS_rt_sigaction, signal, &action, nullptr, sizeof action.mask);
}

/// Glibc takes our signal when the first thread is started, which a plugin or thrd_create does unseen. Until
/// then its other signal is free, so a timer on that one takes ours back.
void guard_timer_signal() {
#ifdef __GLIBC__
  constexpr int kCancelSignal = 32;
  if (control().timer == format::TimerClock::off || library_handler != nullptr) return;
  set_handler(kCancelSignal, [](int, siginfo_t*, void*) { claim_timer_signal(); });
  guard_timer = start_timer(kCancelSignal, 0);
#endif
}

/// The environment lies just above the first thread's frames, unless the program has moved it.
uintptr_t first_stack_top(char** environment) {
  const auto top = reinterpret_cast<uintptr_t>(environment);
  return top - reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < format::kDeepestStack ? top : 0;
}

/// A child keeps its parent's stack, but none of its timers.
void sample_forked_child() {
  forget_sent_maps();
  guard_timer = nullptr;
  claim_timer_signal();
  guard_timer_signal();
  pthread_setspecific(timer_key, nullptr);
  sample_this_thread(reinterpret_cast<uintptr_t>(pthread_getspecific(stack_top_key)));
}

}  // namespace

void claim_timer_signal() {
  if (control().timer == format::TimerClock::off) return;
  KernelSignalAction action{};
  system_call(SYS_rt_sigaction, kTimerSignal, nullptr, &action, sizeof action.mask);
  if (action.handler == take_sample) return;
  if (reinterpret_cast<uintptr_t>(action.handler) > reinterpret_cast<uintptr_t>(SIG_IGN))
    __atomic_store_n(&library_handler, action.handler, __ATOMIC_RELAXED);
  set_handler(kTimerSignal, take_sample);
  // After a pthread_cancel the guard's signal would reach the library's handler, and samples would land in
  // that.
  if (void* guard = __atomic_exchange_n(&guard_timer, nullptr, __ATOMIC_RELAXED)) delete_timer(guard);
}

void sample_this_thread(uintptr_t stack_top) {
  pthread_setspecific(stack_top_key, reinterpret_cast<void*>(stack_top));
  send_thread(format::EntryKind::thread_begins, stack_top);
  if (control().timer != format::TimerClock::off)
    pthread_setspecific(timer_key, start_timer(kTimerSignal, stack_top));
}

void report_thread_end() {
  if (control().timer != format::TimerClock::off) send_thread(format::EntryKind::thread_ends, 0);
}

void start_sampling(char** environment) {
  if (pthread_key_create(&timer_key, end_sampled_thread) != 0 ||
      pthread_key_create(&stack_top_key, nullptr) != 0)
    return;
  claim_timer_signal();
  guard_timer_signal();
  pthread_atfork(nullptr, nullptr, sample_forked_child);
  follow_new_threads();
  sample_this_thread(first_stack_top(environment));
}

}  // namespace cppbench::probe
