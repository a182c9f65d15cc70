#include "probe/heap/accounts.h"

#include "probe/common/lifecycle.h"

namespace cppbench::probe::heap {
namespace {

// A block is short-lived if it would fit on a stack, and goes before its thread has allocated this many more.
constexpr size_t kLargestOnStack = size_t{16} * 1024;
constexpr uint64_t kShortLife = 4;

// Beyond this, an account that runs out takes half of another's credit, and so need not come back at once.
constexpr uint64_t kSmallCredit = uint64_t{16} * 1024;

// Reading the clock costs as much as all the rest, so most small changes do without.
constexpr uint64_t kChangesAlwaysTimed = 4096;
constexpr uint64_t kTimedChangeInterval = 64;
constexpr uint64_t kSmallestAlwaysTimed = uint64_t{64} * 1024;
constexpr int kFirstSpanShift = 10;

int size_class_of(uint64_t size) {
  const int size_class = size <= 1 ? 0 : 64 - __builtin_clzll(size - 1);
  return size_class < file::kSizeClasses ? size_class : file::kSizeClasses - 1;
}

void halve_spans(file::Account& record) {
  for (int index = 0; index < record.used_spans; ++index) {
    const file::Account::Span span = record.spans[index];
    file::Account::Span& merged = record.spans[index / 2];
    merged = {index % 2 == 1 && merged.most > span.most ? merged.most : span.most, span.last};
  }
  record.used_spans = (record.used_spans + 1) / 2;
  ++record.span_shift;
}

}  // namespace

bool Book::open(bool is_mapped, bool in_region, uint64_t began_ns, Arena& arena) {
  const Locked locked(lock_);
  if (record_ != nullptr) return true;
  record_ = arena.make_record<file::Book>();
  if (record_ == nullptr) return false;
  began_ns_ = began_ns;
  record_->number = next_number();
  record_->is_mapped = is_mapped;
  record_->in_region = in_region;
  publish(record_->head, file::Kind::book);
  return true;
}

bool Account::open(Book& book, Arena& arena) {
  record_ = arena.make_record<file::Account>();
  if (record_ == nullptr) return false;
  book_ = &book;
  book_record_ = book.record_;
  record_->book = book_record_->number;
  record_->span_shift = kFirstSpanShift;
  publish(record_->head, file::Kind::account);
  return true;
}

[[gnu::always_inline]] inline void Account::change_live_bytes(file::Site& site, int64_t change) {
  if (site.noted_peak != book_record_->peaks) {
    site.noted_bytes = site.live_bytes;
    site.noted_peak = book_record_->peaks;
  }
  site.live_bytes += change;
  record_->live_bytes += change;
  const bool is_large = static_cast<uint64_t>(change) + kSmallestAlwaysTimed >= 2 * kSmallestAlwaysTimed;
  if (++changes_ % kTimedChangeInterval == 0 || changes_ < kChangesAlwaysTimed || is_large) note_time();
}

[[gnu::always_inline]] inline void Account::lock_as_creditor(Taker taker) {
  lock_.lock(taker);
  if (__builtin_expect(!is_creditor_, 0)) become_creditor(taker);
}

[[gnu::noinline]] void Account::become_creditor(Taker taker) {
  lock_.unlock(taker);
  const Locked locked(book_->lock_);
  lock_.lock(taker);
  if (is_creditor_) return;
  is_creditor_ = true;
  next_creditor_ = book_->creditors_;
  book_->creditors_ = this;
}

Block* Account::charge(file::Site& site, uintptr_t address, size_t size, Arena& arena) {
  lock_.lock(Taker::owner);
  if (__builtin_expect(is_creditor_ && size <= credit_, 1)) {
    credit_ -= size;
    change_live_bytes(site, static_cast<int64_t>(size));
  } else {
    lock_.unlock(Taker::owner);
    charge_beyond_credit(site, size);
  }
  ++site.allocations;
  site.bytes += size;
  file::Account::SizeClass& size_class = record_->sizes[size_class_of(size)];
  ++size_class.allocations;
  size_class.bytes += size;
  latest_site_ = &site;
  latest_size_ = size;
  const uint64_t serial = ++allocations_;
  Block* block = spare_blocks_;
  if (block != nullptr) spare_blocks_ = block->next;
  lock_.unlock(Taker::owner);

  if (block == nullptr) block = arena.make<Block>();
  if (block != nullptr) *block = {nullptr, address, size, &site, this, serial};
  return block;
}

// Returns with this account locked. A busy account gives up what is missing and keeps the rest of a small
// credit, so that threads which use the same few bytes again and again each end up with what they need. The
// others cease to be creditors, and cost the next round nothing.
[[gnu::noinline]] void Account::charge_beyond_credit(file::Site& site, size_t size) {
  const Locked locked(book_->lock_);
  lock_.lock(Taker::owner);
  uint64_t collected = credit_;

  for (Account* other = book_->creditors_; other != nullptr; other = other->next_creditor_) {
    if (other == this) continue;
    other->lock_.lock(Taker::visitor);
    collected += other->credit_;
  }
  change_live_bytes(site, static_cast<int64_t>(size));
  if (collected < size) ++book_->record_->peaks;
  uint64_t missing = size > credit_ ? size - credit_ : 0;
  credit_ -= size - missing;
  Account* creditors = nullptr;
  for (Account *other = book_->creditors_, *next = nullptr; other != nullptr; other = next) {
    next = other->next_creditor_;
    if (other == this) continue;
    other->is_creditor_ = other->changes_ != other->changes_at_last_share_;
    other->changes_at_last_share_ = other->changes_;
    const uint64_t given = missing < other->credit_ ? missing : other->credit_;
    missing -= given;
    const uint64_t left = other->credit_ - given;
    const uint64_t kept = left <= kSmallCredit ? left : kSmallCredit + (left - kSmallCredit) / 2;
    other->credit_ = other->is_creditor_ ? kept : 0;
    credit_ += left - other->credit_;
    if (other->is_creditor_) {
      other->next_creditor_ = creditors;
      creditors = other;
    }
    other->lock_.unlock(Taker::visitor);
  }
  is_creditor_ = true;
  next_creditor_ = creditors;
  book_->creditors_ = this;
}

// A container that grows takes a much larger block at the same site, and then releases the one that it had.
[[gnu::always_inline]] inline bool Account::is_short_lived(const Block& block, Taker taker) const {
  if (taker == Taker::visitor) return false;
  if (allocations_ - block.serial < kShortLife && block.size <= kLargestOnStack) return true;
  return block.site == latest_site_ && latest_size_ > block.size &&
         latest_size_ - block.size >= block.size / 2;
}

void Account::release(Block& block, Taker taker, Ending ending) {
  lock_as_creditor(taker);
  block.site->short_lived += ending == Ending::outgrown || is_short_lived(block, taker) ? 1 : 0;
  latest_site_ = nullptr;
  credit_ += block.size;
  change_live_bytes(*block.site, -static_cast<int64_t>(block.size));
  block.next = spare_blocks_;
  spare_blocks_ = &block;
  lock_.unlock(taker);
}

void Account::shrink(Block& block, size_t bytes) {
  lock_as_creditor(Taker::visitor);
  block.size -= bytes;
  credit_ += bytes;
  change_live_bytes(*block.site, -static_cast<int64_t>(bytes));
  lock_.unlock(Taker::visitor);
}

[[gnu::noinline]] void Account::note_time() {
  file::Account& record = *record_;
  const uint64_t time = now_ns() - book_->began_ns_;
  while (time >> record.span_shift >= file::kSpans) halve_spans(record);
  const uint64_t earlier = record.used_spans != 0 ? record.spans[record.used_spans - 1].last : 0;
  while (record.used_spans <= time >> record.span_shift)
    record.spans[record.used_spans++] = {earlier, earlier};
  file::Account::Span& span = record.spans[record.used_spans - 1];
  span = {span.most > record.live_bytes ? span.most : record.live_bytes, record.live_bytes};
}

}  // namespace cppbench::probe::heap
