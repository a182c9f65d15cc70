#pragma once

#include "probe/heap/accounts.h"

#pragma GCC visibility push(hidden)
namespace cppbench::probe::heap {

/// The live blocks by address, for any thread.
///
/// It needs no lock, because no two blocks that could be live at once share a slot, and the allocator gives a
/// block to one thread at a time. A large block has the slot of the 256 bytes in which it begins, and a small
/// one that of its very address. Slots lie in leaves, of which only the pages in use take memory.
class BlockTable {
 public:
  /// For zeroed memory. False if there is no room.
  bool open();

  void insert(Block& block) {
    const Place place =
        block.size >> kLargeShift != 0 ? large_place(block.address) : small_place(block.address);
    Block** leaf = entry_for(place.key).leaf;
    if (leaf == nullptr && (leaf = add_leaf(place.key)) == nullptr) return;
    // The slot is taken if this block is the first in a pool, which is a block itself.
    block.next = leaf[place.slot];
    __atomic_store_n(&leaf[place.slot], &block, __ATOMIC_RELEASE);
  }

  /// Null if the block is not known.
  Block* take(uintptr_t address) {
    Block* block = take_from(small_place(address), address);
    return block != nullptr ? block : take_from(large_place(address), address);
  }

 private:
  static constexpr int kLargeShift = 8;
  /// Of a leaf. A program that locks its memory has to be allowed these pages too, whether used or not.
  static constexpr size_t kSlots = size_t{1} << 16;
  static constexpr int kEntryBits = 16;

  struct Place {
    uintptr_t key;  // of the leaf; never 0
    size_t slot;
  };
  struct Entry {
    uintptr_t key;
    Block** leaf;
  };

  // Each misalignment has leaves of its own. Most allocators need only the first.
  static Place small_place(uintptr_t address) {
    return {address / 16 / kSlots * 32 + 16 + address % 16, address / 16 % kSlots};
  }
  static Place large_place(uintptr_t address) {
    return {(address >> kLargeShift) / kSlots * 32 + 1, (address >> kLargeShift) % kSlots};
  }

  Entry& entry_at(size_t index) const { return entries_[index % (1 << kEntryBits)]; }
  static size_t first_index(uintptr_t key) {
    return static_cast<uint32_t>(key) * 0x9e3779b1U >> (32 - kEntryBits);
  }

  /// Its leaf is null if there is none yet.
  Entry entry_for(uintptr_t key) const {
    for (size_t index = first_index(key);; ++index) {
      const uintptr_t found = __atomic_load_n(&entry_at(index).key, __ATOMIC_ACQUIRE);
      if (found == key) return entry_at(index);
      if (found == 0) return {};
    }
  }

  Block* take_from(Place place, uintptr_t address) {
    Block** leaf = entry_for(place.key).leaf;
    if (leaf == nullptr) return nullptr;
    Block* block = __atomic_load_n(&leaf[place.slot], __ATOMIC_ACQUIRE);
    if (block == nullptr || block->address != address) return nullptr;
    __atomic_store_n(&leaf[place.slot], block->next, __ATOMIC_RELEASE);
    return block;
  }

  Block** add_leaf(uintptr_t key);

  Entry* entries_;
  SpinLock adding_;
  size_t leaves_;
};

}  // namespace cppbench::probe::heap
#pragma GCC visibility pop
