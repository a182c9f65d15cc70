#include "probe/heap/owned_lock.h"

namespace cppbench::probe::heap {
namespace {

// Enough turns to pay for the barrier that may end the privilege.
constexpr unsigned kTurnsForPrivilege = 2048;

bool has_barrier;

bool ask_for_barrier([[maybe_unused]] int command) {
#if defined(SYS_membarrier) && \
    !defined(__ANDROID__)  // whose filter ends a process for a call that it does not know
  return system_call(SYS_membarrier, command, 0, 0) == 0;
#else
  return false;
#endif
}

// MEMBARRIER_CMD_PRIVATE_EXPEDITED, and the command that registers for it, since Linux 4.14.
constexpr int kRunBarrier = 8;
constexpr int kRegisterForBarrier = 16;

}  // namespace

void OwnedLock::prepare() { has_barrier = ask_for_barrier(kRegisterForBarrier); }

[[gnu::noinline]] void OwnedLock::lock_as_visitor() {
  shared_.lock();
  turns_alone_ = 0;
  if (!has_privilege_) return;
  __atomic_store_n(&has_privilege_, false, __ATOMIC_RELAXED);
  ask_for_barrier(kRunBarrier);
  for (unsigned attempts = 0; __atomic_load_n(&owner_is_inside_, __ATOMIC_ACQUIRE);) back_off(++attempts);
}

[[gnu::noinline]] void OwnedLock::lock_without_privilege() {
  __atomic_store_n(&owner_is_inside_, false, __ATOMIC_RELEASE);
  shared_.lock();
  if (++turns_alone_ == kTurnsForPrivilege && has_barrier)
    __atomic_store_n(&has_privilege_, true, __ATOMIC_RELAXED);
}

}  // namespace cppbench::probe::heap
