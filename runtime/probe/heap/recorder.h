#pragma once

#include <pthread.h>

#include "probe/heap/block_table.h"
#include "probe/heap/unwinder.h"

/// Books what the hooks have seen.
#pragma GCC visibility push(hidden)
namespace cppbench::probe::heap {

/// A site that a thread has used lately, and how to know its stack again.
struct RecentSite {
  uintptr_t pc;
  uintptr_t stack_pointer;
  uintptr_t function;
  const Account* account;
  uint32_t unloads;
  file::Site* site;
  Trail trail;
};

inline constexpr int kRecentSiteBits = 6;

/// What is kept for a thread. It is found by pthread_self(), because thread-local storage allocates on some
/// systems. The C library gives an ended thread's identity to a later one, which then takes this over.
struct Thread {
  Thread* next;
  uintptr_t identity;
  /// While an intercepted function runs, a word in the frame of its hook; see hooks.cpp.
  const volatile uintptr_t* outer_call;
  bool is_paused;
  Arena arena;
  Account accounts[2][2];  // by whether they are for mapped memory, and for regions
  Unwinder unwinder;
  RecentSite recent_sites[1 << kRecentSiteBits];
};

/// What the child of a fork starts anew: it counts only what it allocates itself.
struct Process {
  static constexpr size_t kThreadBuckets = 1024;

  bool is_recording;
  uint64_t began_ns[2];  // the process, and its first region
  BlockTable blocks;
  Thread* threads[kThreadBuckets];
  Book books[2][2];
  SpinLock mappings_lock;
  Block* mappings;
};

extern Process process;

/// At start-up, and in the child of a fork.
void start_recording();

Thread* start_thread(Thread*& bucket, uintptr_t identity);

/// Null if there is no room.
inline Thread* this_thread() {
  const auto identity = (uintptr_t)pthread_self();  // a number or a pointer, depending on the C library
  Thread*& bucket = process.threads[(static_cast<uint32_t>(identity >> 12) * 0x9e3779b1U >> 22)];
  for (Thread* thread = __atomic_load_n(&bucket, __ATOMIC_ACQUIRE); thread != nullptr;
       thread = thread->next) {
    if (thread->identity == identity) return thread;
  }
  return start_thread(bucket, identity);
}

/// Who asked for memory.
struct Request {
  Thread& thread;
  Registers registers;
  uintptr_t function;    // the entry of the one that was called
  void* return_address;  // of the hook, which helps to tell stacks apart
};

void record_allocation(const Request& request, uintptr_t address, size_t size);

/// For a block that was taken from the table.
inline void record_release(const Thread& thread, Block& block, Account::Ending ending) {
  const bool is_own = block.account == &thread.accounts[0][0] || block.account == &thread.accounts[0][1];
  block.account->release(block, is_own ? Account::Taker::owner : Account::Taker::visitor, ending);
}

void record_mapping(const Request& request, uintptr_t address, size_t size);
/// Any part of any mappings. Returns whether some of it was recorded.
bool record_unmapping(Thread& thread, uintptr_t address, size_t size);

}  // namespace cppbench::probe::heap
#pragma GCC visibility pop
