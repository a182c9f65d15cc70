#pragma once

#include <stdint.h>

/// The sampler for machines that refuse perf_event_open. Each thread has a timer on its own CPU time, whose
/// signal handler copies the registers and the stack to the agent.
///
/// The kernel raises such a signal only as the thread goes back to user mode. So it never cuts a system call
/// short, and time in the kernel is charged to the code that asked for it. The price is the rate: one sample
/// for each tick of the kernel.
#pragma GCC visibility push(hidden)
namespace cppbench::probe {

/// Tells the agent where each thread's stack ends, which perf needs too, and starts the timers if the agent
/// asks for them. This holds for the calling thread, and the threads and forks that follow.
void start_sampling(char** environment);

/// The same for a new thread, until it ends.
void sample_this_thread(uintptr_t stack_top);

/// Tells the agent of the CPU time since the calling thread's last sample.
void report_thread_end();

/// Glibc sets its own handler for our signal when it creates its first thread.
void claim_timer_signal();

}  // namespace cppbench::probe
#pragma GCC visibility pop
