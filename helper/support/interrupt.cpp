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
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);
  // A closed pipe or a file size limit then shows as an error from write(), with its cause.
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);
}

bool interrupt_pending() { return interrupt_flag.load(std::memory_order_relaxed); }

void throw_if_interrupted() {
  if (interrupt_pending()) throw Interrupted{};
}

void clear_interrupt() { interrupt_flag = false; }

}  // namespace cppbench
