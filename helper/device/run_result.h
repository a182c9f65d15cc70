#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace cppbench::device {

struct HardwareCount {
  std::uint64_t value = 0;
  double coverage = 1;  // below 1 if the counter was multiplexed
};

/// Processes that a program started, and that were still running when it ended.
struct Leftovers {
  std::int64_t outlived_ns = 0;  // by those that are forks of it, as far as the agent waited
  bool has_others = false;
};

/// What is particular to the run of a server. Its figures are those of the time in which the client ran.
struct Load {
  std::int32_t server_pid = 0;
  std::uint64_t began_ns = 0;  // on the device's monotonic clock
  bool was_killed = false;     // it has no handler for SIGTERM
  bool has_marks = false;      // it called CPPBENCH_START, to no effect
};

/// One moment on a rank's CLOCK_MONOTONIC, and on that of the agent that started the launcher.
struct ClockReading {
  std::uint64_t own_ns = 0;
  std::uint64_t common_ns = 0;
  std::optional<std::int64_t> round_trip_ns;  // nothing if the hosts' times of day had to stand in
};

/// What a run under a launcher keeps of each rank.
struct Rank {
  bool has_replied = false;  // otherwise nothing is known of it, and it has no recording
  std::string host;
  bool narrowed = false;
  std::string case_log;
  /// In the timeline pass, if its clock is not the common one: a name for that clock, and how it compares.
  std::string clock;
  std::vector<ClockReading> readings;
};

/// One fresh process, or all the ranks that one launcher started.
struct RunResult {
  /// Why this run is no sample: a crash, a timeout or another exit code, with the end of its stderr.
  std::optional<std::string> failure;

  std::int64_t measured_ns = 0;  // in main(), or between CPPBENCH_START and CPPBENCH_STOP
  bool narrowed = false;         // the program called CPPBENCH_START
  std::optional<std::int64_t> main_ns;
  std::int64_t process_ns = 0;
  std::int64_t user_ns = 0;
  std::int64_t system_ns = 0;
  std::int64_t max_rss_bytes = 0;
  std::int64_t minor_faults = 0;
  std::int64_t major_faults = 0;
  std::int64_t voluntary_switches = 0;
  std::int64_t involuntary_switches = 0;
  std::optional<HardwareCount> cycles;
  std::optional<HardwareCount> instructions;
  Leftovers leftovers;
  std::optional<Load> load;

  /// With Launch::captures_output: stdout, a line end, and stderr. Of a long stream, the whole lines in its
  /// first and last 256 KiB.
  std::string output;

  /// Of a run with orders for cases; see format/cases.h.
  std::string case_log;
  std::uint64_t open_case = 0;  // the id of the case in which the process ended, if it ended in one

  bool is_launched = false;
  std::vector<Rank> ranks;
};

}  // namespace cppbench::device
