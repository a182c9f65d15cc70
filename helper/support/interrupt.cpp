#include "support/interrupt.h"

#include <atomic>
#include <csignal>
#include <initializer_list>

namespace cppbench {
namespace {
std::atomic<bool> interrupt_flag = false;
}

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int) { interrupt_flag = true; };
  // A script's shell ignores SIGINT for its background jobs unasked, so that one is caught in any case.
  for (const int signal : {SIGINT, SIGTERM}) sigaction(signal, &action, nullptr);
  const bool under_nohup = std::signal(SIGHUP, SIG_IGN) == SIG_IGN;
  if (!under_nohup) sigaction(SIGHUP, &action, nullptr);

  // Our parent may have left these otherwise. With SIGCHLD ignored, the kernel throws away the exit status of
  // every child, and a failed build would pass for a good one.
  std::signal(SIGCHLD, SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);

  // A closed pipe or a file size limit then shows as an error from write(), with its cause.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

bool interrupt_pending() { return interrupt_flag.load(std::memory_order_relaxed); }

void throw_if_interrupted() {
  if (interrupt_pending()) throw Interrupted{};
}

void clear_interrupt() { interrupt_flag = false; }

}  // namespace cppbench
