#pragma once

#include "probe/heap/owned_lock.h"
#include "probe/heap/storage.h"

/// The sums of one process, and its exact peak.
///
/// One counter of live bytes would make every thread wait for the others. Instead, the distance between the
/// live bytes and the peak so far is handed out to the threads as credit. A thread allocates from its credit
/// and releases into it, by itself. Only when it runs out does it collect everybody's, and if even that is
/// not enough, the peak has risen.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::heap {

class Account;

/// A live allocation.
struct Block {
  Block* next;
  uintptr_t address;
  size_t size;
  file::Site* site;
  Account* account;
  uint64_t serial;  // how many its account had made, with this one
};

/// One kind of memory. Zeroed memory is a book that is not open.
class Book {
 public:
  /// Does nothing the second time. False if there is no room.
  bool open(bool is_mapped, bool in_region, uint64_t began_ns, Arena& arena);

 private:
  friend class Account;

  SpinLock lock_;  // taken before any account's
  file::Book* record_;
  uint64_t began_ns_;
  Account* creditors_;  // the accounts that may have credit
};

/// What one thread has allocated in one book. Zeroed memory is an account that is not open.
class alignas(64) Account {
 public:
  bool is_open() const { return record_ != nullptr; }
  bool open(Book& book, Arena& arena);
  uint32_t book_number() const { return record_->book; }

  /// For the account's own thread. Null if there is no room.
  Block* charge(file::Site& site, uintptr_t address, size_t size, Arena& arena);

  using Taker = OwnedLock::Taker;
  enum class Ending : bool { released, outgrown };

  /// For any thread. The block may be reused at once.
  void release(Block& block, Taker taker, Ending ending);
  /// The same for some of a block's bytes.
  void shrink(Block& block, size_t bytes);

  PointerTable sites;  // by the hash of a stack; for the account's own thread

 private:
  void lock_as_creditor(Taker taker);
  void become_creditor(Taker taker);
  void charge_beyond_credit(file::Site& site, size_t size);
  void change_live_bytes(file::Site& site, int64_t change);
  void note_time();
  bool is_short_lived(const Block& block, Taker taker) const;

  OwnedLock lock_;
  bool is_creditor_;
  uint64_t credit_;
  uint64_t changes_;
  uint64_t changes_at_last_share_;
  Account* next_creditor_;
  Book* book_;
  const file::Book* book_record_;
  file::Account* record_;
  Block* spare_blocks_;
  uint64_t allocations_;
  const file::Site* latest_site_;  // of the latest allocation, until the next release
  size_t latest_size_;
};

}  // namespace cppbench::probe::heap
#pragma GCC visibility pop
