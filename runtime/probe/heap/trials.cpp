#include "probe/heap/trials.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include "probe/common/system_call.h"
#include "probe/heap/hooks.h"
#include "probe/heap/redirect.h"
#include "probe/heap/storage.h"

namespace cppbench::probe::heap {
namespace {

void close_all_files() {
  constexpr long kCloseRange = 436;  // since Linux 5.9, with one number on every machine
  constexpr long kMostFiles = 65536;
#ifndef __ANDROID__  // whose filter ends a process for a call that it does not know
  if (!failed(system_call(kCloseRange, 0, ~0U, 0))) return;
#endif
  for (long file = 0; file < kMostFiles; ++file) system_call(SYS_close, file);
}

/// The copy has one thread, so it may wait for ever for a lock that another held.
void await_copy(long copy) {
  constexpr int kMostPauses = 10'000;
  const long pause[2] = {0, 200'000};
  for (int pauses = 0; system_call(SYS_wait4, copy, nullptr, WNOHANG, nullptr) == 0; ++pauses) {
    if (pauses == kMostPauses) system_call(SYS_kill, copy, SIGKILL);
    system_call(SYS_nanosleep, pause, nullptr);
  }
}

/// Unlike fork(), the system call runs none of the program's handlers.
template <typename Trial>
void run_in_copy(Trial trial) {
  const uint64_t all_signals = ~uint64_t{0};
  uint64_t blocked = 0;
  system_call(SYS_rt_sigprocmask, SIG_SETMASK, &all_signals, &blocked, sizeof blocked);
  const long copy = system_call(SYS_clone, SIGCHLD, 0, 0, 0, 0);
  if (copy == 0) {
    const uint64_t no_core[2] = {};
    system_call(SYS_prlimit64, 0, RLIMIT_CORE, no_core, nullptr);
    close_all_files();
    begin_trial();
    trial();
    system_call(SYS_exit_group, 0);
  }
  if (!failed(copy)) {
    await_copy(copy);
    const uint64_t child_signal = uint64_t{1} << (SIGCHLD - 1);
    const long at_once[2] = {};
    system_call(SYS_rt_sigtimedwait, &child_signal, nullptr, at_once, sizeof child_signal);
  }
  system_call(SYS_rt_sigprocmask, SIG_SETMASK, &blocked, nullptr, sizeof blocked);
}

}  // namespace

void try_operator_new(uintptr_t operator_new) {
  run_in_copy([operator_new] {
    // A pool may take its first block of a size from malloc, but not every one.
    constexpr unsigned kRequests = 16;
    for (unsigned request = 0; request < kRequests; ++request)
      reinterpret_cast<void* (*)(size_t)>(operator_new)(request % 2 == 0 ? 8 : 200);
    header().new_hands_on = trial_allocations == kRequests ? 1 : 0;
  });
}

void find_runtime_blocks() {
  const uintptr_t releases[] = {library_function("_ZN9__gnu_cxx9__freeresEv"),
                                library_function("__libc_freeres")};
  if (releases[0] == 0 && releases[1] == 0) return;
  run_in_copy([&] {
    for (const uintptr_t release : releases) {
      if (release != 0) reinterpret_cast<void (*)()>(release)();
    }
  });
}

}  // namespace cppbench::probe::heap
