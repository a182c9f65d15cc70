#pragma once

#pragma GCC visibility push(hidden)
namespace cppbench::probe {

/// From here on, pthread_create calls sample_this_thread() in each new thread. The linker redirects the calls
/// in the executable; this redirects those in the libraries that are loaded, such as std::thread's and
/// OpenMP's.
void follow_new_threads();

}  // namespace cppbench::probe
#pragma GCC visibility pop
