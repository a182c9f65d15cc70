#include "probe/heap/block_table.h"

#include <sys/mman.h>

namespace cppbench::probe::heap {

bool BlockTable::open() {
  entries_ = static_cast<Entry*>(reserve(sizeof(Entry) << kEntryBits));
  return entries_ != nullptr;
}

[[gnu::noinline, gnu::cold]] Block** BlockTable::add_leaf(uintptr_t key) {
  const Locked locked(adding_);
  size_t index = first_index(key);
  while (entry_at(index).key != 0 && entry_at(index).key != key) ++index;
  Entry& entry = entry_at(index);
  if (entry.key == key) return entry.leaf;
  if (++leaves_ >= 1 << (kEntryBits - 1)) {
    report(file::Problem::no_room);
    return nullptr;
  }
  entry.leaf = static_cast<Block**>(reserve(kSlots * sizeof(uintptr_t)));
  if (entry.leaf == nullptr) return nullptr;
  // With huge pages, each scattered slot would take 2 MiB.
  system_call(SYS_madvise, entry.leaf, kSlots * sizeof(uintptr_t), MADV_NOHUGEPAGE);
  __atomic_store_n(&entry.key, key, __ATOMIC_RELEASE);
  return entry.leaf;
}

}  // namespace cppbench::probe::heap
