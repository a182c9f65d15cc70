#include "probe/common/session.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>

#include "probe/common/memory.h"
#include "probe/common/system_call.h"

namespace cppbench::probe {
namespace {

format::Control* attached_control;
format::Control absent_control;

/// The text after "name=", or null.
const char* value_of(const char* entry, const char* name) {
  for (; *name != '\0'; ++name, ++entry) {
    if (*entry != *name) return nullptr;
  }
  return *entry == '=' ? entry + 1 : nullptr;
}

const char* next_entry(const char* entry) {
  // The volatile read keeps the compiler from calling strlen, which may not be relocated yet.
  while (*static_cast<const volatile char*>(entry) != '\0') ++entry;
  return entry + 1;
}

format::Control* map_control(const char* path) {
  const long file = system_call(SYS_openat, AT_FDCWD, path, O_RDWR | O_CLOEXEC);
  if (failed(file)) return nullptr;
  uint32_t head[2] = {};  // the magic number and the file's size
  system_call(SYS_read, file, head, sizeof head);
  void* memory = head[0] == format::kControlMagic ? map_descriptor(file, 0, head[1]) : nullptr;
  system_call(SYS_close, file);
  return static_cast<format::Control*>(memory);
}

/// The kernel keeps the environment that the process began with.
format::Control* map_control_from_proc() {
  const long file = system_call(SYS_openat, AT_FDCWD, "/proc/self/environ", O_RDONLY | O_CLOEXEC);
  if (failed(file)) return nullptr;
  char entry[PATH_MAX];
  char block[512];
  size_t length = 0;
  const char* path = nullptr;
  for (long size = 0; path == nullptr && (size = system_call(SYS_read, file, block, sizeof block)) > 0;) {
    for (long index = 0; index < size && path == nullptr; ++index) {
      const char letter = block[index];  // NOLINT(clang-analyzer-core.uninitialized.Assign)
      if (letter == '\0') {
        entry[length] = '\0';
        length = 0;
        path = value_of(entry, format::kControlVariable);
      } else if (length + 1 < sizeof entry) {
        entry[length++] = letter;
      }
    }
  }
  system_call(SYS_close, file);
  return path != nullptr ? map_control(path) : nullptr;
}

/// Threads that race here each map the same file, so any of them may win.
format::Control& adopt(format::Control* found) {
  if (found == nullptr) found = &absent_control;
  __atomic_store_n(&attached_control, found, __ATOMIC_RELEASE);
  return *found;
}

}  // namespace

format::Control& control() {
  format::Control* known = __atomic_load_n(&attached_control, __ATOMIC_ACQUIRE);
  return known != nullptr ? *known : adopt(map_control_from_proc());
}

void attach(char** environment) {
  if (attached_control != nullptr && attached_control != &absent_control) return;
  for (; environment != nullptr && *environment != nullptr; ++environment) {
    if (const char* path = value_of(*environment, format::kControlVariable)) {
      adopt(map_control(path));
      return;
    }
  }
}

const char* recording_folder() {
  const format::Control& shared = control();
  return reinterpret_cast<const char*>(&shared) + shared.text_offset;
}

const char* setting(const char* name) {
  if (pass() == Pass::none) return nullptr;
  for (const char* entry = next_entry(recording_folder()); *entry != '\0'; entry = next_entry(entry)) {
    if (const char* value = value_of(entry, name)) return value;
  }
  return nullptr;
}

}  // namespace cppbench::probe
