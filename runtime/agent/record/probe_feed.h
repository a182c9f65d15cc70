#pragma once

#include <map>
#include <string>
#include <unordered_map>

#include "agent/control_file.h"
#include "agent/record/recording.h"
#include "agent/record/tick_weights.h"
#include "agent/watcher.h"

namespace cppbench::agent {

/// Moves what the probes write to their ring into the recording. Another source of events calls
/// drain_until() before each of its own, which keeps the two in time order.
class ProbeFeed final : public Watcher {
 public:
  /// With `self_paced` it empties the ring on its own, and must be the last source to have collected.
  ProbeFeed(const ControlFile& control, Recording& recording, bool self_paced)
      : control_(control), recording_(recording), self_paced_(self_paced) {}

  /// For a program that we did not build: all of it is measured, whatever its probe may say.
  void ignore_phases() { follows_phases_ = false; }

  void drain_until(Nanoseconds time);

  struct Thread {
    std::uint64_t stack_top = 0;
    bool staggering = false;  // the probe is spinning, which is none of the program's time
    bool lost_timer = false;  // it has become a program without the probe
    TickWeights weights;
    StackCopy last_stack;
    format::RunPhase last_phase{};
    std::string name;
    std::string maps;  // while its pieces arrive
  };
  /// Null unless the probe has announced the thread.
  Thread* find_thread(pid_t tid);
  void forget_thread(pid_t tid) { threads_.erase(tid); }

  /// CPU time that threads had used before the probe announced them.
  Nanoseconds time_before_announcements() const { return time_before_announcements_; }

  /// CPU time that the timer's ticks missed, and that was given to the samples around it.
  Nanoseconds time_between_ticks() const { return time_between_ticks_; }

  void run_starting() override;
  void load_changed(bool is_on, Nanoseconds time) override { load_changes_.emplace(time, is_on); }
  Nanoseconds collect() override;
  void run_ended() override;

 private:
  void drain(Nanoseconds until, bool writers_are_gone);
  void follow_load_until(Nanoseconds time);
  void handle(const format::EntryHeader& header, std::string_view payload);
  void change_phase(format::EntryKind kind, Nanoseconds time);
  void begin_thread(const Moment& at, const format::ThreadEntry& entry);
  void take_sample(const Moment& at, const format::SampleEntry& entry, std::string_view stack);
  void end_thread(const Moment& at, const format::ThreadEntry& entry);
  bool has_last_stack(const Thread& thread) const;
  void add_maps_text(const Moment& at, std::string_view piece);

  const ControlFile& control_;
  Recording& recording_;
  bool self_paced_;
  bool follows_phases_ = true;
  std::uint64_t tail_ = 0;

  std::map<Nanoseconds, bool> load_changes_;  // that are still to take their place among the entries
  bool in_main_ = false;
  bool main_ended_ = false;
  Nanoseconds time_before_announcements_ = 0;
  Nanoseconds time_between_ticks_ = 0;
  std::unordered_map<pid_t, Thread> threads_;
};

}  // namespace cppbench::agent
