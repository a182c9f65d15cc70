#pragma once

#include <set>
#include <unordered_set>

#include "agent/perf/streams.h"
#include "agent/perf/switches.h"
#include "agent/record/probe_feed.h"

namespace cppbench::agent {

/// What a pass needs to judge whether perf suits the program. All of it is about the measured phase.
struct PerfFindings {
  std::uint64_t threads_started = 0;
  std::uint64_t processes_started = 0;
  std::uint64_t stacks_cut_short = 0;
  /// Where only user mode may be sampled: the time on a CPU that the samples do not account for.
  Nanoseconds kernel_time = 0;
};

/// Merges perf's rings and the probe's ring into the recording, in time order.
class PerfSource final : public Watcher {
 public:
  PerfSource(const PerfPlan& plan, const PerfTarget& target, Recording& recording, ProbeFeed& probe);

  /// False too once the program has switched so often that the stacks had to be given up.
  bool has_waits() const { return !streams_.wait_rings().empty(); }
  PerfFindings findings() const;
  /// Adds to the recording's facts what was sampled, and what could not be.
  void describe() const;

  void stranger_started(pid_t pid) override { strangers_.insert(pid); }
  void run_starting() override { drain_until(now_ns()); }
  void run_started(pid_t pid) override { strangers_.erase(pid); }
  void add_descriptors(std::vector<pollfd>& descriptors) const override;
  Nanoseconds collect() override;
  void run_ended() override;

 private:
  void drain_until(Nanoseconds time);
  void handle(const PerfRecord& record);
  void handle_wait(const PerfRecord& record);
  void handle_sample(const Moment& at, const PerfRecord& record);
  void handle_fork(const PerfRecord& record);
  void handle_name(const Moment& at, const PerfRecord& record);
  void handle_mapping(const Moment& at, const PerfRecord& record);
  /// Drops what lies above the thread's frames. Returns false if the copy ends below their top.
  bool trim_stack(pid_t tid, StackView& stack);

  Recording& recording_;
  ProbeFeed& probe_;
  std::optional<PerfEvent> event_;
  PerfStreams streams_;
  TimeOnCpu on_cpu_;
  SwitchWaits waits_;
  /// The setup command and its descendants inherit our events too.
  std::unordered_set<pid_t> strangers_;
  std::set<std::uint64_t> kernel_addresses_;
  ByPhase<std::uint64_t> threads_started_;
  ByPhase<std::uint64_t> processes_started_;
  ByPhase<std::uint64_t> stacks_cut_short_;
  ByPhase<std::uint64_t> staggered_;
  Nanoseconds began_ = now_ns();
  std::int64_t wait_stacks_ = 0;
  bool waits_overflowed_ = false;
  bool throttled_ = false;
};

}  // namespace cppbench::agent
