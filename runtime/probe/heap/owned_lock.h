#pragma once

#include "probe/heap/spin_lock.h"

#pragma GCC visibility push(hidden)
namespace cppbench::probe::heap {

/// A lock that mostly one thread takes, its owner. Zeroed memory is an open one.
///
/// An atomic exchange costs as much as the allocator's own work. So once no other thread has come for a
/// while, the owner only raises a flag. The next visitor ends that privilege, and has the kernel run a memory
/// barrier on every core, after which the two see each other's flags.
class OwnedLock {
 public:
  enum class Taker : bool { owner, visitor };

  /// Once in each process. Without the kernel's help, owners get no privilege.
  static void prepare();

  void lock(Taker taker) {
    if (taker == Taker::visitor) return lock_as_visitor();
    __atomic_store_n(&owner_is_inside_, true, __ATOMIC_RELAXED);
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    if (__builtin_expect(!__atomic_load_n(&has_privilege_, __ATOMIC_ACQUIRE), 0)) lock_without_privilege();
  }

  void unlock(Taker taker) {
    if (taker == Taker::visitor || !owner_is_inside_) return shared_.unlock();
    __atomic_store_n(&owner_is_inside_, false, __ATOMIC_RELEASE);
  }

 private:
  void lock_as_visitor();
  void lock_without_privilege();

  SpinLock shared_;
  bool has_privilege_;
  bool owner_is_inside_;
  unsigned turns_alone_;
};

}  // namespace cppbench::probe::heap
#pragma GCC visibility pop
