#include "probe/common/loaded_modules.h"

#include <fcntl.h>
#include <link.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "probe/common/ring_writer.h"
#include "probe/common/system_call.h"

// A static program has none.
extern ElfW(Dyn) _DYNAMIC[] __attribute__((weak));

namespace cppbench::probe {
namespace {

uintptr_t sent_fingerprint;

const link_map* first_loaded_module() {
  const ElfW(Dyn)* volatile first_tag = _DYNAMIC;
  for (const ElfW(Dyn)* tag = first_tag; tag != nullptr && tag->d_tag != DT_NULL; ++tag) {
    if (tag->d_tag == DT_DEBUG && tag->d_un.d_ptr != 0)
      return reinterpret_cast<const r_debug*>(tag->d_un.d_ptr)->r_map;
  }
  return nullptr;
}

uintptr_t mix(uintptr_t hash, uintptr_t value) { return (hash ^ value) * 16777619; }

uintptr_t mix_name(uintptr_t hash, const char* name) {
  constexpr uintptr_t kPage = 4096;
  for (const char* letter = name;; ++letter) {
    const auto address = reinterpret_cast<uintptr_t>(letter);
    if ((letter == name || address % kPage == 0) && !is_readable_in_handler(address & ~(kPage - 1))) break;
    if (*letter == '\0') break;
    hash = mix(hash, *letter);
  }
  return hash;
}

/// Another thread may be changing the loader's list, so no pointer in it is trusted.
uintptr_t fingerprint_of_modules() {
  constexpr int kMostModules = 4096;
  uintptr_t hash = 1;
  const link_map* module = first_loaded_module();
  for (int count = 0; count < kMostModules && is_readable_in_handler(reinterpret_cast<uintptr_t>(module));
       ++count, module = module->l_next) {
    hash = mix_name(mix(hash, module->l_addr), module->l_name);
  }
  return hash | 1;
}

void send_maps() {
  // /proc/self is the first thread's, and has no mappings once that has ended. It is still preferred, since
  // it is the only name that an emulator answers for its guest.
  const bool first_has_ended = failed(system_call(SYS_faccessat, AT_FDCWD, "/proc/self/exe", F_OK));
  const char* maps = first_has_ended ? "/proc/thread-self/maps" : "/proc/self/maps";
  const long file = system_call(SYS_openat, AT_FDCWD, maps, O_RDONLY | O_CLOEXEC);
  if (failed(file)) return;
  char piece[1024];
  long size = 0;
  do {
    size = system_call(SYS_read, file, piece, sizeof piece);
    if (size < 0) size = 0;
    const RingEntry entry(size);
    if (entry) memcpy(entry.payload(), piece, size);
    entry.send_from_thread(format::EntryKind::maps_text);
  } while (size > 0);
  system_call(SYS_close, file);
}

}  // namespace

bool is_readable_in_handler(uintptr_t address) {
  // The kernel reads the address as a set of signals to block, which changes nothing here.
  return address != 0 && system_call(SYS_rt_sigprocmask, SIG_BLOCK, address, nullptr, 8) == 0;
}

void send_maps_if_changed() {
  const uintptr_t fingerprint = fingerprint_of_modules();
  if (fingerprint == __atomic_load_n(&sent_fingerprint, __ATOMIC_ACQUIRE)) return;
  send_maps();
  __atomic_store_n(&sent_fingerprint, fingerprint, __ATOMIC_RELEASE);
}

void forget_sent_maps() { sent_fingerprint = 0; }

}  // namespace cppbench::probe
