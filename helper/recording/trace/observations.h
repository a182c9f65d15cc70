#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "recording/forwarding_sink.h"
#include "recording/trace/event_source.h"

/// What was seen of the traced program from outside it. The helper stores this beside the lanes, so that it
/// takes part in the same merge.
namespace cppbench::recording::trace {

inline constexpr char kThreadsFile[] = "trace.threads";  // from the agent
inline constexpr char kOutsideFile[] = "trace.outside";  // from another profiler

inline constexpr std::uint64_t kMostObservations = 12'000'000;

struct Observation {
  enum class Kind : std::uint8_t { started = 1, executed, named, switched, ended, sample, region };

  std::uint64_t time_ns;
  std::int32_t pid;
  std::int32_t tid;
  std::uint32_t
      value;  // a ThreadState, a sample's id, 1 where a region begins, or the size of a following name
  std::int16_t cpu;
  Kind kind;
  std::uint8_t unused;
};

/// Stores the thread events of a recording as they pass. Beside lanes, its clock must be CLOCK_MONOTONIC. A
/// thread that was only named, as the idle ones of a whole system are, is left out.
class ObservationWriter : public ForwardingSink {
 public:
  /// A rank's events are stored with their times on the job's clock.
  ObservationWriter(const fs::path& path, EventSink& next, ClockLine clock = {});

  void forked(const Moment& child, std::int32_t parent_pid, std::int32_t parent_tid) override;
  void executed(const Moment& at) override;
  void thread_named(const Moment& at, std::string_view name) override;
  void thread_switched(const Moment& at, ThreadState state) override;
  void thread_ended(const Moment& at) override;
  void sample(const Sample& sample) override;
  void lost(std::uint64_t records) override;

  void add_sample(const Moment& at, std::uint32_t id);

  /// Marks a region that the program does not know of, as a server's load. Call it before any event.
  void add_region(const Moment& begin, std::uint64_t length_ns);

  /// Returns how many records the recorder lost or lay past the limit.
  std::uint64_t commit();

 private:
  struct Known {
    std::string name;
    bool written = false;
  };

  /// Writes the thread's name if this is the first that it does.
  void introduce(const Moment& at);
  void write_region_until(std::uint64_t time_ns);
  void write_name(const Moment& at, const std::string& name);
  void write(const Moment& at, Observation::Kind kind, std::uint32_t value, std::string_view text = {});

  ClockLine clock_;
  OutputFile file_;
  std::string pending_;
  std::unordered_map<std::int32_t, Known> threads_;
  std::vector<Moment> region_edges_;  // that are still to be written, the last one first
  std::uint64_t latest_ns_ = 0;
  std::uint64_t written_ = 0;
  std::uint64_t lost_ = 0;
};

bool has_observations(const TraceFile& file);
std::optional<std::uint64_t> first_observation_ns(const TraceFile& file);

/// Looks through the file first, for when threads end.
std::unique_ptr<EventSource> observation_source(const TraceFile& file, const Part& part, MergeState& merge);

}  // namespace cppbench::recording::trace
