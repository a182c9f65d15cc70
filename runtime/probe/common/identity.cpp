#include "probe/common/identity.h"

#include <pthread.h>
#include <time.h>

#include "probe/common/loaded_image.h"
#include "probe/common/memory.h"
#include "probe/common/system_call.h"

// In a static program, these are null unless they were linked in for the program's own sake.
extern "C" [[gnu::weak]] void cppbench_linked_vfork() asm("vfork");
extern "C" [[gnu::weak]] void cppbench_linked_posix_spawn() asm("posix_spawn");

namespace cppbench::probe {
namespace {

/// In a page that the kernel clears in a child, which covers a fork that runs no handlers. Null if it cannot.
int* kept_process_id;
bool may_lend_memory;

int look_at_executable(dl_phdr_info* module, size_t /*size*/, void* /*unused*/) {
  const LoadedImage executable(*module);
  if (executable.segment(PT_INTERP) == nullptr)
    may_lend_memory = cppbench_linked_vfork != nullptr || cppbench_linked_posix_spawn != nullptr;
  const char* const lenders[] = {"vfork", "clone"};
  for (const char* name : lenders)
    executable.for_each_import(name, [](uintptr_t /*slot*/, bool is_weak) { may_lend_memory |= !is_weak; });
  return 1;  // the executable comes first
}

}  // namespace

void remember_process() {
  constexpr size_t kPage = 4096;
  constexpr int kWipeOnFork = 18;
  constexpr int kNoSuchAdvice = -1;
  void* page = map_memory(kPage);
  // An emulator may accept any advice, and follow none.
  if (page == nullptr || failed(system_call(SYS_madvise, page, kPage, kWipeOnFork)) ||
      !failed(system_call(SYS_madvise, page, kPage, kNoSuchAdvice)))
    return;
  dl_iterate_phdr(look_at_executable, nullptr);
  kept_process_id = static_cast<int*>(page);
  *kept_process_id = process_id();
  pthread_atfork(nullptr, nullptr, [] { *kept_process_id = remembered_thread_id(); });
}

int remembered_process_id() {
  return kept_process_id != nullptr && *kept_process_id != 0 ? *kept_process_id : process_id();
}

int exiting_process_id() { return may_lend_memory ? process_id() : remembered_process_id(); }

int remembered_thread_id() {
  // The number of a thread's CPU clock holds the complement of its id, above three bits for the kind of
  // clock.
  clockid_t clock = 0;
  return pthread_getcpuclockid(pthread_self(), &clock) == 0 ? ~(clock >> 3) : thread_id();
}

}  // namespace cppbench::probe
