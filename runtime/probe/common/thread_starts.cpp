#include "probe/common/thread_starts.h"

#include <link.h>
#include <pthread.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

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

void* run_sampled_thread(void* slot) {
  const ThreadStart start = *static_cast<ThreadStart*>(slot);
  release_start_slot(static_cast<ThreadStart*>(slot));
  claim_timer_signal();
  constexpr uintptr_t kLibraryFrames = 1024;
  sample_this_thread(reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) + kLibraryFrames);
  if (control().staggers_threads != 0) stagger();
  return start.routine(start.argument);
}

int create_thread(pthread_t* thread, const pthread_attr_t* attributes, void* (*routine)(void*),
                  void* argument) {
  ThreadStart* slot = following_threads ? claim_start_slot(routine) : nullptr;
  if (slot == nullptr) return __real_pthread_create(thread, attributes, routine, argument);
  slot->argument = argument;
  const int error = __real_pthread_create(thread, attributes, run_sampled_thread, slot);
  if (error != 0) release_start_slot(slot);
  claim_timer_signal();
  return error;
}

#if defined(__LP64__)
using Relocation = ElfW(Rela);
constexpr int kRelocationsTag = DT_RELA;
constexpr int kRelocationsSizeTag = DT_RELASZ;
constexpr int kSymbolShift = 32;
#else
using Relocation = ElfW(Rel);
constexpr int kRelocationsTag = DT_REL;
constexpr int kRelocationsSizeTag = DT_RELSZ;
constexpr int kSymbolShift = 8;
#endif

/// The table of addresses through which one shared library calls the others.
class Imports {
 public:
  explicit Imports(const dl_phdr_info& module) : module_(module) {}

  void redirect_thread_creation() const {
    redirect_in(address_of(DT_JMPREL), value_of(DT_PLTRELSZ));
    redirect_in(address_of(kRelocationsTag), value_of(kRelocationsSizeTag));
  }

 private:
  const ElfW(Phdr) * segment(uint32_t type) const {
    for (int index = 0; index < module_.dlpi_phnum; ++index) {
      if (module_.dlpi_phdr[index].p_type == type) return &module_.dlpi_phdr[index];
    }
    return nullptr;
  }

  uintptr_t value_of(int wanted) const {
    const ElfW(Phdr)* dynamic = segment(PT_DYNAMIC);
    if (dynamic == nullptr) return 0;
    const auto* tag = reinterpret_cast<const ElfW(Dyn)*>(module_.dlpi_addr + dynamic->p_vaddr);
    while (tag->d_tag != DT_NULL && tag->d_tag != wanted) ++tag;
    return tag->d_tag == wanted ? tag->d_un.d_val : 0;
  }

  /// Glibc has added the module's base to these, and bionic has not.
  uintptr_t address_of(int tag) const {
    const uintptr_t value = value_of(tag);
    return value != 0 && value < module_.dlpi_addr ? value + module_.dlpi_addr : value;
  }

  void redirect_in(uintptr_t table, size_t size) const {
    const auto* symbols = reinterpret_cast<const ElfW(Sym)*>(address_of(DT_SYMTAB));
    const auto* names = reinterpret_cast<const char*>(address_of(DT_STRTAB));
    const auto* relocations = reinterpret_cast<const Relocation*>(table);
    for (size_t index = 0; index < size / sizeof(Relocation); ++index) {
      const size_t number = relocations[index].r_info >> kSymbolShift;
      if (number != 0 && symbols[number].st_shndx == SHN_UNDEF &&
          strcmp(names + symbols[number].st_name, "pthread_create") == 0) {
        overwrite(module_.dlpi_addr + relocations[index].r_offset);
      }
    }
  }

  void overwrite(uintptr_t slot) const {
    const uintptr_t page_size = getauxval(AT_PAGESZ);
    const uintptr_t page = slot & ~(page_size - 1);
    if (failed(system_call(SYS_mprotect, page, page_size, PROT_READ | PROT_WRITE))) return;
    *reinterpret_cast<uintptr_t*>(slot) = reinterpret_cast<uintptr_t>(create_thread);
    // The loader protects only the pages that lie wholly in this segment.
    const ElfW(Phdr)* sealed = segment(PT_GNU_RELRO);
    if (sealed == nullptr) return;
    const uintptr_t begin = module_.dlpi_addr + sealed->p_vaddr;
    if (slot >= begin && page + page_size <= begin + sealed->p_memsz)
      system_call(SYS_mprotect, page, page_size, PROT_READ);
  }

  const dl_phdr_info& module_;
};

int redirect_library(dl_phdr_info* module, size_t /*size*/, void* /*unused*/) {
  // The executable's own import is the way to the real function.
  if (reinterpret_cast<uintptr_t>(module->dlpi_phdr) != getauxval(AT_PHDR))
    Imports(*module).redirect_thread_creation();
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
  return cppbench::probe::create_thread(thread, attributes, routine, argument);
}
