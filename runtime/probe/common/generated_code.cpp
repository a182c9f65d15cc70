#include <string.h>

#include "probe/common/lifecycle.h"
#include "probe/common/ring_writer.h"

namespace cppbench::probe {
namespace {

constexpr size_t kLongestCodeName = 4096;

void send_code(format::EntryKind kind, const format::CodeEntry& code, const char* name, const char* domain) {
  const size_t name_size = strnlen(name, kLongestCodeName);
  const size_t domain_size = strnlen(domain, kLongestCodeName);
  const RingEntry entry(sizeof code + name_size + 1 + domain_size + 1);
  if (!entry) return;
  // The ring's free space is zero, which ends both texts.
  memcpy(entry.payload(), &code, sizeof code);
  memcpy(entry.payload() + sizeof code, name, name_size);
  memcpy(entry.payload() + sizeof code + name_size + 1, domain, domain_size);
  entry.send_from_thread(kind);
}

}  // namespace
}  // namespace cppbench::probe

extern "C" {

void cppbench_code_load(const void* begin, size_t size, const char* name, const char* domain,
                        uint64_t guest_address) {
  cppbench::probe::send_code(cppbench::format::EntryKind::code_loaded,
                             {reinterpret_cast<uintptr_t>(begin), size, guest_address},
                             name != nullptr ? name : "", domain != nullptr ? domain : "");
}

void cppbench_code_unload(const void* begin, size_t size) {
  cppbench::probe::send_code(cppbench::format::EntryKind::code_unloaded,
                             {reinterpret_cast<uintptr_t>(begin), size, 0}, "", "");
}
}
