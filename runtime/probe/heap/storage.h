#pragma once

#include <stddef.h>

#include "format/heap.h"

/// The memory of the heap pass: records in the file, and private structures. Nothing is given back.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::heap {

namespace file = format::heap;

/// Before all else. False if the file cannot be written.
bool open_file();
file::Header& header();

/// A number that no other module or book of the run has.
uint32_t next_number();

void report(file::Problem problem);

/// Private zeroed memory. If there is none, this reports it and gives null.
void* reserve(size_t size);

/// Hands out zeroed memory, for one thread at a time. Zeroed memory is an empty arena.
class Arena {
 public:
  template <typename Type>
  Type* make() {
    return static_cast<Type*>(take(private_, sizeof(Type)));
  }

  /// A record with room for `more` bytes after it. Fill it in, and then publish it.
  template <typename Record>
  Record* make_record(size_t more = 0) {
    const size_t size = (sizeof(Record) + more + 7) / 8 * 8;
    auto* record = static_cast<Record*>(take(shared_, size));
    if (record != nullptr) record->head.size = size;
    return record;
  }

 private:
  struct Piece {
    char* next;
    size_t left;
    size_t size;
  };

  void* take(Piece& piece, size_t size);

  Piece private_;
  Piece shared_;
};

inline void publish(file::RecordHead& head, file::Kind kind) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
  head.kind = kind;
}

/// Pointers by a key that is not 0, for one thread at a time. Zeroed memory is an empty table.
class PointerTable {
 public:
  struct Entry {
    uint64_t key;
    void* value;
  };

  template <typename Type>
  Type* find(uint64_t key) const {
    return entries_ != nullptr ? static_cast<Type*>(entry_for(key).value) : nullptr;
  }

  /// Replaces the key's value, if it has one. False if there is no room.
  bool put(uint64_t key, void* value);

  Entry* begin() const { return entries_; }
  Entry* end() const { return entries_ + size_; }

 private:
  Entry& entry_for(uint64_t key) const {
    for (size_t index = key * 0x9e3779b97f4a7c15 >> 32;; ++index) {
      Entry& entry = entries_[index & (size_ - 1)];
      if (entry.key == key || entry.key == 0) return entry;
    }
  }

  Entry* entries_;
  size_t size_;  // a power of two
  size_t used_;
};

}  // namespace cppbench::probe::heap
#pragma GCC visibility pop
