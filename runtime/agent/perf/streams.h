#pragma once

#include <optional>
#include <vector>

#include "agent/perf/event.h"
#include "agent/perf/ring.h"

namespace cppbench::agent {

/// perf cannot be used here, whatever the event.
struct PerfRefused : Failure {
  using Failure::Failure;
};

struct PerfPlan {
  /// Without an event only threads and their context switches are recorded.
  std::optional<PerfEvent> event;
  std::uint64_t period = 0;  // 0: the kernel keeps adjusting it
  bool kernel_frames = false;
  /// Where the kernel permits it, a stack for each time that a thread leaves its CPU.
  bool wait_stacks = false;
};

/// Whose events are wanted. With neither field set: those of the programs that we go on to start.
struct PerfTarget {
  std::vector<pid_t> threads;
  bool with_descendants = true;
  bool whole_system = false;
  int ranks_on_host = 0;  // of the job that the program is a rank of
};

/// The events and rings for one plan, on every CPU.
class PerfStreams {
 public:
  PerfStreams(const PerfPlan& plan, const PerfTarget& target);

  bool sees_kernel() const { return sees_kernel_; }
  const perf_event_attr& attributes() const { return attributes_; }

  std::vector<PerfRing>& rings() { return rings_; }
  const std::vector<PerfRing>& rings() const { return rings_; }

  /// Wait stacks have rings of their own, so that a flood of them costs no samples.
  std::vector<PerfRing>& wait_rings() { return wait_rings_; }
  const std::vector<PerfRing>& wait_rings() const { return wait_rings_; }
  void stop_wait_stacks();

 private:
  void open_rings(std::size_t largest_size, bool with_waits);
  /// Returns 0, or the error that stopped it.
  int connect(perf_event_attr attributes, const PerfTarget& target, const std::vector<PerfRing>& rings,
              std::vector<Descriptor>& events);

  bool sees_kernel_;
  perf_event_attr attributes_;
  std::vector<PerfRing> rings_;
  std::vector<PerfRing> wait_rings_;
  std::vector<Descriptor> events_;
  std::vector<Descriptor> wait_events_;
  Descriptor anchor_;
};

/// The shortest period of CPU time that the kernel will not throttle.
std::uint64_t shortest_perf_period();

}  // namespace cppbench::agent
