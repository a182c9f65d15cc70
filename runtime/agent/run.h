#pragma once

#include <optional>
#include <string>

#include "agent/control_file.h"
#include "agent/leftovers.h"
#include "agent/spawner.h"
#include "agent/watcher.h"

namespace cppbench::agent {

inline constexpr std::size_t kKeptErrorBytes = 4096;
inline constexpr std::size_t kCapturedBytesAtEachEnd = std::size_t{256} * 1024;

/// Of a server's run. Its beginning, end and usage are then those of the load.
struct Load {
  pid_t server = 0;
  bool was_killed = false;  // by our SIGTERM, for which it has no handler
  bool has_marks = false;   // it called CPPBENCH_START
};

struct Run {
  /// Why the run is no sample, as the fields of a reply: which command, how it ended, and its stderr.
  std::optional<format::Message> failure;
  Nanoseconds began = 0;
  ProcessEnd end;
  format::RunState probe{};
  Leftovers leftovers;
  std::optional<Load> load;
  std::string case_log;
  std::string output;  // stdout and then stderr, if the program's definition asks for them

  Nanoseconds cpu_time() const;
  Nanoseconds main_time() const;
  Nanoseconds measured_time() const;
  std::int64_t peak_memory() const;
  format::Message to_message() const;
};

format::Message failed_run(std::string_view ending);

/// As much of a command's stderr as a failure shows.
std::string end_of_errors(const std::string& errors);

/// Why the command that was started last has failed, if it has. Without an `end`, it timed out.
std::optional<format::Message> judge_end(const Spawner& spawner, const Spawner::Request& request,
                                         const std::optional<ProcessEnd>& end, int expected_exit,
                                         Nanoseconds timeout);

}  // namespace cppbench::agent
