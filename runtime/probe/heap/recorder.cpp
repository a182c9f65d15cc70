#include "probe/heap/recorder.h"

#include <sys/auxv.h>

#include "probe/common/lifecycle.h"
#include "probe/common/session.h"

namespace cppbench::probe::heap {

Process process;

namespace {

// Once the file has this many blocks, new stacks keep only their inner frames, of which there are few kinds.
constexpr uint32_t kBlocksForWholeStacks = (256 << 20) / file::kBlockSize;
constexpr unsigned kInnerFrames = 12;

const format::Control* shared_control;

[[gnu::noinline, gnu::cold]] bool open_account(Thread& thread, bool is_mapped, bool in_region) {
  Book& book = process.books[is_mapped][in_region];
  uint64_t& began_ns = process.began_ns[in_region];
  if (began_ns == 0) began_ns = now_ns();
  return book.open(is_mapped, in_region, began_ns, thread.arena) &&
         thread.accounts[is_mapped][in_region].open(book, thread.arena);
}

/// Null if what the thread does now is not measured.
[[gnu::always_inline]] inline Account* account_for(Thread& thread, bool is_mapped) {
  const format::RunState& run = shared_control->run;
  const bool in_region = __atomic_load_n(&run.open_regions, __ATOMIC_RELAXED) > 0 && !thread.is_paused;
  // Until the first region opens, nobody knows whether the whole run is to be measured.
  if (!in_region &&
      (__atomic_load_n(&run.narrowed, __ATOMIC_RELAXED) != 0 || shared_control->case_orders != 0))
    return nullptr;
  Account& account = thread.accounts[is_mapped][in_region];
  return account.is_open() || open_account(thread, is_mapped, in_region) ? &account : nullptr;
}

uint64_t site_key(const Request& request, uint64_t hash_of_path) {
  return (hash_of_path + request.function) | 1;
}

[[gnu::noinline]] file::Site* add_site(const Request& request, Account& account, uint64_t hash) {
  const Unwinder& unwinder = request.thread.unwinder;
  unsigned length = unwinder.length();
  bool is_whole = unwinder.is_whole();
  if (length > kInnerFrames &&
      __atomic_load_n(&header().used_blocks, __ATOMIC_RELAXED) > kBlocksForWholeStacks) {
    header().stacks_shortened = 1;
    length = kInnerFrames;
    is_whole = false;
    hash = site_key(request, unwinder.hash_of_inner(length));
    if (auto* known = account.sites.find<file::Site>(hash)) return known;
  }

  const uint32_t frames = 1 + length + (is_whole ? 0 : 1);
  auto* site = request.thread.arena.make_record<file::Site>(frames * sizeof(uint64_t));
  if (site == nullptr) return nullptr;
  site->book = account.book_number();
  site->frames = frames;
  auto* places = reinterpret_cast<uint64_t*>(site + 1);
  if (const Code* code = code_at(request.function)) places[0] = code->place_of(request.function);
  for (unsigned index = 0; index < length; ++index) {
    const Unwinder::Frame& frame = *unwinder.path()[index];
    if (frame.code != nullptr) places[1 + index] = frame.code->place_of(frame.pc);
  }
  publish(site->head, file::Kind::site);
  return account.sites.put(hash, site) ? site : nullptr;
}

[[gnu::noinline]] void find_site(const Request& request, Account& account, RecentSite& recent) {
  Thread& thread = request.thread;
  recent.pc = request.registers.pc;
  recent.stack_pointer = request.registers.stack_pointer;
  recent.function = request.function;
  recent.account = &account;
  recent.unloads = __atomic_load_n(&unloads, __ATOMIC_ACQUIRE);
  thread.unwinder.walk(request.registers, recent.trail, thread.arena);
  const uint64_t hash = site_key(request, thread.unwinder.hash());
  recent.site = account.sites.find<file::Site>(hash);
  if (recent.site == nullptr) recent.site = add_site(request, account, hash);
}

[[gnu::always_inline]] inline Block* charge(const Request& request, bool is_mapped, uintptr_t address,
                                            size_t size) {
  Thread& thread = request.thread;
  Account* account = account_for(thread, is_mapped);
  if (account == nullptr) return nullptr;
  const Registers& start = request.registers;
  const auto mark =
      static_cast<uint32_t>(start.stack_pointer + reinterpret_cast<uintptr_t>(request.return_address));
  RecentSite& recent = thread.recent_sites[mark * 0x9e3779b1U >> (32 - kRecentSiteBits)];
  const bool is_same = recent.pc == start.pc && recent.stack_pointer == start.stack_pointer &&
                       recent.function == request.function && recent.account == account &&
                       recent.unloads == __atomic_load_n(&unloads, __ATOMIC_ACQUIRE) &&
                       thread.unwinder.would_repeat(start, recent.trail);
  if (!is_same) find_site(request, *account, recent);
  return recent.site != nullptr ? account->charge(*recent.site, address, size, thread.arena) : nullptr;
}

size_t in_whole_pages(size_t size) {
  const size_t page_size = getauxval(AT_PAGESZ);
  return (size + page_size - 1) & ~(page_size - 1);
}

/// Takes a range out of a mapping that reaches beyond it. What lies behind a hole becomes a block of its own.
void cut_from_mapping(Block& mapping, uintptr_t begin, uintptr_t end, Arena& arena) {
  const uintptr_t mapping_end = mapping.address + mapping.size;
  if (mapping.address < begin && end < mapping_end) {
    auto* rest = arena.make<Block>();
    if (rest == nullptr) return;
    *rest = {mapping.next, end, mapping_end - end, mapping.site, mapping.account, mapping.serial};
    mapping.next = rest;
    mapping.size -= rest->size;
  }
  if (mapping.address < begin)
    return mapping.account->shrink(mapping, mapping.address + mapping.size - begin);
  mapping.account->shrink(mapping, end - mapping.address);
  mapping.address = end;
}

}  // namespace

void start_recording() {
  shared_control = &control();
  process = {};
  OwnedLock::prepare();
  process.began_ns[0] = now_ns();
  process.is_recording = process.blocks.open();
}

Thread* start_thread(Thread*& bucket, uintptr_t identity) {
  auto* thread = static_cast<Thread*>(reserve(sizeof(Thread)));
  if (thread == nullptr) return nullptr;
  thread->identity = identity;
  thread->next = __atomic_load_n(&bucket, __ATOMIC_RELAXED);
  while (!__atomic_compare_exchange_n(&bucket, &thread->next, thread, true, __ATOMIC_RELEASE,
                                      __ATOMIC_RELAXED)) {
  }
  return thread;
}

void record_allocation(const Request& request, uintptr_t address, size_t size) {
  if (Block* block = charge(request, false, address, size)) process.blocks.insert(*block);
}

void record_mapping(const Request& request, uintptr_t address, size_t size) {
  Block* block = charge(request, true, address, in_whole_pages(size));
  if (block == nullptr) return;
  const Locked locked(process.mappings_lock);
  block->next = process.mappings;
  process.mappings = block;
}

bool record_unmapping(Thread& thread, uintptr_t address, size_t size) {
  const uintptr_t end = address + in_whole_pages(size);
  bool was_recorded = false;
  const Locked locked(process.mappings_lock);
  for (Block** link = &process.mappings; *link != nullptr;) {
    Block& mapping = **link;
    const bool overlaps = mapping.address < end && address < mapping.address + mapping.size;
    was_recorded |= overlaps;
    if (overlaps && address <= mapping.address && mapping.address + mapping.size <= end) {
      *link = mapping.next;
      mapping.account->release(mapping, Account::Taker::visitor, Account::Ending::released);
      continue;
    }
    if (overlaps) cut_from_mapping(mapping, address, end, thread.arena);
    link = &mapping.next;
  }
  return was_recorded;
}

}  // namespace cppbench::probe::heap
