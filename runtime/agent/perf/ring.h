#pragma once

#include <linux/perf_event.h>

#include <string>

#include "agent/procfs.h"
#include "agent/system.h"

namespace cppbench::agent {

/// The end of every record but a sample, and the start of a sample, given our kPerfIdentity.
struct PerfIdentity {
  std::int32_t pid;
  std::int32_t tid;
  std::int64_t time;
  std::int32_t cpu;
  std::uint32_t reserved;
};
inline constexpr std::uint64_t kPerfIdentity = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CPU;

struct PerfRecord {
  perf_event_header header;
  PerfIdentity identity;
  std::string_view body;  // without those two
};

/// The buffer into which the kernel writes what happens on one CPU. It belongs to an idle event of our own,
/// so that it lasts while the threads that feed it come and go.
class PerfRing {
 public:
  /// Check is_open(), and errno if it is not.
  PerfRing(int cpu, std::size_t size);

  bool is_open() const { return static_cast<bool>(memory_); }
  int descriptor() const { return owner_.get(); }
  int cpu() const { return cpu_; }

  /// The time of the oldest record, or kNever.
  Nanoseconds front_time() const;
  /// Its body lasts until pop().
  PerfRecord front();
  void pop();

 private:
  perf_event_mmap_page& page() const { return *reinterpret_cast<perf_event_mmap_page*>(memory_.data()); }
  const char* at(std::uint64_t position) const { return data_ + (position & (size_ - 1)); }
  perf_event_header front_header() const;

  int cpu_;
  std::size_t size_;
  Descriptor owner_;
  SharedMemory memory_;
  const char* data_ = nullptr;
  std::uint64_t tail_ = 0;
  Nanoseconds clock_offset_ = time_namespace_offset();  // which perf's times lack
  std::string joined_;                                  // a record that wraps around the end
};

/// Every event that feeds a ring needs these.
void use_ring_format(perf_event_attr& attributes);

}  // namespace cppbench::agent
