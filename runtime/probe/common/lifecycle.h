#pragma once

#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)
namespace cppbench::probe {

/// CLOCK_MONOTONIC through the C library: quick, but not for use before start-up.
uint64_t now_ns();

/// Regions may nest, and overlap between threads: what is measured is their union.
void open_region();
void close_region();

/// What CPPBENCH_START and CPPBENCH_STOP do in a run that measures cases: they narrow the one that is
/// running.
void narrow_case(bool starts);

/// The moments that the rest of the probe may want to hear of. Each does nothing unless another file of the
/// probe defines it, and is called outside the measured time.
void on_main_begins();
/// main returned, or exit, _exit, _Exit or quick_exit was called: once, in the process that entered main.
void on_main_ends();
/// The first CPPBENCH_START opened the measured region, or the last CPPBENCH_STOP closed it.
void on_region_changes(bool inside);
/// The calling thread leaves the region by itself, or comes back.
void on_thread_pauses(bool paused);

}  // namespace cppbench::probe
#pragma GCC visibility pop

#pragma GCC visibility push(default)
extern "C" {
void cppbench_start();
void cppbench_stop();
/// `domain` may be null. Without one, `guest_address` counts only if it is not 0.
void cppbench_code_load(const void* begin, size_t size, const char* name, const char* domain,
                        uint64_t guest_address);
void cppbench_code_unload(const void* begin, size_t size);
}
#pragma GCC visibility pop
