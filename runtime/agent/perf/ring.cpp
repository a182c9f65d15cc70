#include "agent/perf/ring.h"

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <ctime>

#include "agent/perf/event.h"

namespace cppbench::agent {
namespace {

// i686 aligns a __u64 to four bytes, which would make each atomic access a call into libatomic.
std::atomic<__u64>& as_atomic(void* ring_position) {
  return *static_cast<std::atomic<__u64>*>(ring_position);
}

}  // namespace

void use_ring_format(perf_event_attr& attributes) {
  attributes.sample_type |= kPerfIdentity;
  attributes.sample_id_all = 1;
  attributes.use_clockid = 1;
  attributes.clockid = CLOCK_MONOTONIC;
}

PerfRing::PerfRing(int cpu, std::size_t size) : cpu_(cpu), size_(size) {
  perf_event_attr attributes = user_mode_attributes(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
  use_ring_format(attributes);
  attributes.watermark = 1;
  attributes.wakeup_watermark = size / 4;
  owner_ = open_perf_event(attributes, 0, cpu);
  if (!owner_) return;
  const auto page_size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  memory_ = SharedMemory(owner_.get(), page_size + size);
  if (memory_) data_ = memory_.data() + page_size;
}

// Records are multiples of eight bytes, so neither a header nor a time wraps.
perf_event_header PerfRing::front_header() const {
  perf_event_header header;
  std::memcpy(&header, at(tail_), sizeof header);
  return header;
}

Nanoseconds PerfRing::front_time() const {
  if (tail_ == as_atomic(&page().data_head).load(std::memory_order_acquire)) return kNever;
  const perf_event_header header = front_header();
  const std::size_t identity =
      header.type == PERF_RECORD_SAMPLE ? sizeof header : header.size - sizeof(PerfIdentity);
  Nanoseconds time = 0;
  std::memcpy(&time, at(tail_ + identity + offsetof(PerfIdentity, time)), sizeof time);
  return time + clock_offset_;
}

PerfRecord PerfRing::front() {
  PerfRecord record{front_header(), {}, {}};
  const std::size_t before_end = data_ + size_ - at(tail_);
  std::string_view bytes(at(tail_), std::min<std::size_t>(record.header.size, before_end));
  if (bytes.size() < record.header.size)
    bytes = joined_.assign(bytes).append(data_, record.header.size - before_end);
  bytes.remove_prefix(sizeof record.header);

  const std::size_t body_size = bytes.size() - sizeof record.identity;
  const bool is_sample = record.header.type == PERF_RECORD_SAMPLE;
  std::memcpy(&record.identity, bytes.data() + (is_sample ? 0 : body_size), sizeof record.identity);
  record.identity.time += clock_offset_;
  record.body = bytes.substr(is_sample ? sizeof record.identity : 0, body_size);
  return record;
}

void PerfRing::pop() {
  tail_ += front_header().size;
  as_atomic(&page().data_tail).store(tail_, std::memory_order_release);
}

}  // namespace cppbench::agent
