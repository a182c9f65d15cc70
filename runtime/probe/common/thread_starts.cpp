#include "probe/common/thread_starts.h"

#include <pthread.h>

#include "probe/common/loaded_image.h"
#include "probe/common/memory.h"
#include "probe/common/session.h"
#include "probe/common/stagger.h"
#include "probe/common/system_call.h"
#include "probe/common/timer_sampler.h"

extern "C" int __real_pthread_create(pthread_t*, const pthread_attr_t*, void* (*)(void*), void*);

namespace cppbench::probe {
namespace {

bool following_threads;

/// What a new thread is to run. It waits in a slot, since the program's malloc is not ours to call.
struct ThreadStart {
  void* (*routine)(void*);
  void* argument;
};

constexpr size_t kStartSlots = size_t{16} * 1024;
ThreadStart* start_slots;

ThreadStart* claim_start_slot(void* (*routine)(void*)) {
  for (ThreadStart* slot = start_slots; slot != start_slots + kStartSlots; ++slot) {
    void* (*vacant)(void*) = nullptr;
    if (__atomic_compare_exchange_n(&slot->routine, &vacant, routine, false, __ATOMIC_ACQUIRE,
                                    __ATOMIC_RELAXED))
      return slot;
  }
  return nullptr;
}

void release_start_slot(ThreadStart* slot) { __atomic_store_n(&slot->routine, nullptr, __ATOMIC_RELEASE); }

}  // namespace

// These two have names from C, so that what they pass on counts as the program's work and not as the probe's.
// They are not hidden, since gold warns of a hidden symbol that matches the list of exports.
extern "C" {

void* cppbench_run_thread(void* slot) {
  const ThreadStart start = *static_cast<ThreadStart*>(slot);
  release_start_slot(static_cast<ThreadStart*>(slot));
  claim_timer_signal();
  constexpr uintptr_t kLibraryFrames = 1024;
  sample_this_thread(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) + kLibraryFrames);
  if (control().staggers_threads != 0) stagger();
  return start.routine(start.argument);
}

int cppbench_create_thread(pthread_t* thread, const pthread_attr_t* attributes, void* (*routine)(void*),
                           void* argument) {
  ThreadStart* slot = following_threads ? claim_start_slot(routine) : nullptr;
  if (slot == nullptr) return __real_pthread_create(thread, attributes, routine, argument);
  slot->argument = argument;
  const int error = __real_pthread_create(thread, attributes, cppbench_run_thread, slot);
  if (error != 0) release_start_slot(slot);
  claim_timer_signal();
  return error;
}
}

namespace {

int redirect_library(dl_phdr_info* module, size_t /*size*/, void* /*unused*/) {
  // The executable's own import is the way to the real function.
  const LoadedImage library(*module);
  if (library.is_executable()) return 0;
  const auto ours = reinterpret_cast<uintptr_t>(cppbench_create_thread);
  library.for_each_import("pthread_create", [&](uintptr_t slot, bool /*is_weak*/) {
    library.overwrite(slot, &ours, sizeof ours);
  });
  return 0;
}

}  // namespace

void follow_new_threads() {
  start_slots = static_cast<ThreadStart*>(map_memory(kStartSlots * sizeof(ThreadStart)));
  following_threads = start_slots != nullptr;
  dl_iterate_phdr(redirect_library, nullptr);
}

}  // namespace cppbench::probe

extern "C" [[gnu::weak]] int __wrap_pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                                   void* (*routine)(void*), void* argument) {
  return cppbench::probe::cppbench_create_thread(thread, attributes, routine, argument);
}
