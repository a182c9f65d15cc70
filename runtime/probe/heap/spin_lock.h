#pragma once

#include "probe/common/system_call.h"

#pragma GCC visibility push(hidden)
namespace cppbench::probe::heap {

/// Call it between the attempts to take a lock. After a short while it lets the holder have the core, even
/// one whose priority is lower.
inline void back_off(unsigned attempts) {
  constexpr unsigned kSpins = 200;
  constexpr unsigned kYields = 50;
  if (attempts < kSpins) return;
  const long pause[2] = {0, 50'000};
  attempts < kSpins + kYields ? system_call(SYS_sched_yield) : system_call(SYS_nanosleep, pause, nullptr);
}

/// For a few instructions' work. Zeroed memory is an open lock.
class SpinLock {
 public:
  void lock() {
    if (__builtin_expect(__atomic_exchange_n(&is_taken_, 1, __ATOMIC_ACQUIRE), 0) != 0) wait();
  }
  void unlock() { __atomic_store_n(&is_taken_, 0, __ATOMIC_RELEASE); }

 private:
  [[gnu::noinline]] void wait() {
    for (unsigned attempts = 0; __atomic_load_n(&is_taken_, __ATOMIC_RELAXED) != 0 ||
                                __atomic_exchange_n(&is_taken_, 1, __ATOMIC_ACQUIRE) != 0;) {
      back_off(++attempts);
    }
  }

  int is_taken_;
};

class Locked {
 public:
  explicit Locked(SpinLock& lock) : lock_(lock) { lock_.lock(); }
  Locked(const Locked&) = delete;
  ~Locked() { lock_.unlock(); }

 private:
  SpinLock& lock_;
};

}  // namespace cppbench::probe::heap
#pragma GCC visibility pop
