#include "probe/common/ring_writer.h"

#include "probe/common/identity.h"
#include "probe/common/lifecycle.h"
#include "probe/common/session.h"
#include "probe/common/system_call.h"

namespace cppbench::probe {
namespace {

/// Once the agent has failed to make room, this process does not wait for it again.
bool ring_abandoned;

bool wait_for_room(int attempt) {
  constexpr int kAttempts = 10'000;
  if (attempt == kAttempts) __atomic_store_n(&ring_abandoned, true, __ATOMIC_RELAXED);
  if (__atomic_load_n(&ring_abandoned, __ATOMIC_RELAXED)) return false;
  const long pause[2] = {0, 200'000};
  system_call(SYS_nanosleep, pause, nullptr);
  return true;
}

format::EntryHeader* ring_header_at(format::Control& shared, uint64_t position) {
  char* ring = reinterpret_cast<char*>(&shared) + shared.ring_offset;
  return reinterpret_cast<format::EntryHeader*>(ring + (position & (shared.ring_size - 1)));
}

void publish_entry(format::EntryHeader* header, format::EntryKind kind) {
  __atomic_store_n(&header->kind, static_cast<uint32_t>(kind), __ATOMIC_RELEASE);
}

}  // namespace

RingEntry::RingEntry(size_t payload_size) {
  format::Control& shared = control();
  if (shared.ring_size == 0) return;
  const uint32_t size = format::entry_size(payload_size);
  for (int attempt = 0;;) {
    const uint64_t tail = __atomic_load_n(&shared.ring_tail, __ATOMIC_ACQUIRE);
    uint64_t head = __atomic_load_n(&shared.ring_head, __ATOMIC_RELAXED);
    const uint32_t before_end = shared.ring_size - (head & (shared.ring_size - 1));
    const uint32_t padding = size > before_end ? before_end : 0;
    if (head + padding + size - tail > shared.ring_size) {
      if (wait_for_room(++attempt)) continue;
      __atomic_fetch_add(&shared.ring_lost, 1, __ATOMIC_RELAXED);
      return;
    }
    if (!__atomic_compare_exchange_n(&shared.ring_head, &head, head + padding + size, true, __ATOMIC_ACQ_REL,
                                     __ATOMIC_RELAXED)) {
      continue;
    }
    if (padding != 0) {
      ring_header_at(shared, head)->payload_size = padding - sizeof(format::EntryHeader);
      publish_entry(ring_header_at(shared, head), format::EntryKind::padding);
    }
    header_ = ring_header_at(shared, head + padding);
    header_->payload_size = payload_size;
    return;
  }
}

void RingEntry::send_from_thread(format::EntryKind kind) const {
  if (header_ == nullptr) return;
  header_->pid = remembered_process_id();
  header_->tid = remembered_thread_id();
  send(kind, now_ns());
}

void RingEntry::send(format::EntryKind kind, uint64_t time_ns) const {
  if (header_ == nullptr) return;
  header_->time_ns = time_ns;
  publish_entry(header_, kind);
}

}  // namespace cppbench::probe
