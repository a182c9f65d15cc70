#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "agent/record/event_file.h"
#include "agent/record/phases.h"
#include "agent/record/thinning.h"
#include "format/message.h"
#include "format/notes.h"

namespace cppbench::agent {

struct MappedRange {
  std::uint64_t start = 0;
  std::uint64_t end = 0;
  std::uint64_t offset = 0;
  std::uint64_t inode = 0;
  std::string_view path;
};

/// What one pass saw, on its way to the recording folder. Events must come in time order.
class Recording {
 public:
  /// The executable gives the architecture. It may be empty, for the agent's own.
  Recording(const std::string& folder, const std::string& executable);

  /// See helper/recording/agent_recording.cpp for the keys.
  format::Message& facts() { return facts_; }
  void note(format::Note note, const std::string& detail = "") {
    facts_.add("note", static_cast<int>(note)).add("note_detail", detail);
  }
  void describe_timer_sampler(bool sees_kernel);
  /// Writes the facts. Without them the recording is incomplete.
  void finish();

  void run_started();
  void enter_phase(format::RunPhase phase, Nanoseconds time);
  /// While a thread is paused, it is in no region that other threads keep open.
  void set_paused(pid_t tid, bool paused);
  const PhaseClock& phases() const { return phases_; }
  /// The phase that counts, as far as is known yet.
  format::RunPhase measured_phase() const;

  void forked(const Moment& child, TaskId parent);
  void executed(const Moment& at);
  void named(const Moment& at, std::string_view name);
  void switched(const Moment& at, format::ThreadState state);
  void ended(const Moment& at);

  void mapped(const Moment& at, const MappedRange& range);
  /// Records the executable ranges of /proc/<pid>/maps that are new since the last call for that process.
  void update_maps(const Moment& at, std::string_view maps);
  /// The same from /proc, unless the last reading is younger than `tolerance`.
  void refresh_maps(const Moment& at, Nanoseconds tolerance);
  /// For programs of the agent's own architecture.
  void add_vdso();
  void code_loaded(const Moment& at, const format::CodeEntry& code, std::string_view name,
                   std::string_view domain);
  void code_unloaded(const Moment& at, const format::CodeEntry& code);

  void sample(const Moment& at, const StackView& stack, std::uint64_t weight);
  /// Measured CPU time that drew no samples. It gets a frame of its own, so that every share stays true.
  void unsampled_time(std::string_view label, Nanoseconds time);
  void system_call(const Moment& at, const StackView& stack, format::RunPhase phase, std::string_view name,
                   Nanoseconds duration, bool failed);
  void wait(const Moment& at, const StackView& stack, const PhaseTimes& durations);
  void lost(std::uint64_t samples);

  /// Thinning does not lower these.
  const ByPhase<std::uint64_t>& samples() const { return samples_; }
  const ByPhase<std::uint64_t>& weights() const { return weights_; }
  std::uint64_t lost_samples() const { return lost_; }

 private:
  struct KnownMaps {
    std::set<std::string, std::less<>> lines;
    Nanoseconds read_at = 0;
  };

  format::RunPhase phase_of(pid_t tid, format::RunPhase phase) const;
  const std::string& build_id(pid_t tid, const MappedRange& range);

  std::string folder_;
  EventFile file_;
  format::Message facts_{"facts"};
  PhaseClock phases_;
  std::set<pid_t> paused_threads_;
  bool narrowed_ = false;
  Thinning measured_thinning_;
  Thinning other_thinning_;
  ByPhase<std::uint64_t> samples_;
  ByPhase<std::uint64_t> weights_;
  std::uint64_t lost_ = 0;
  std::unordered_map<pid_t, KnownMaps> maps_;
  std::map<std::pair<std::uint64_t, std::string>, std::string> build_ids_;
};

}  // namespace cppbench::agent
