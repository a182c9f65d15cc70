#pragma once

#include <optional>
#include <string>

#include "agent/control_file.h"
#include "agent/leftovers.h"
#include "agent/output_pipe.h"
#include "agent/spawner.h"
#include "agent/watcher.h"

namespace cppbench::agent {

struct Run {
  /// Why the run is no sample, as the fields of a reply: which command, how it ended, and its stderr.
  std::optional<format::Message> failure;
  Nanoseconds began = 0;
  ProcessEnd end;
  format::RunState probe{};
  Leftovers leftovers;
  std::string case_log;
  std::string output;  // stdout and then stderr, if the program's definition asks for them

  Nanoseconds cpu_time() const;
  Nanoseconds main_time() const;
  Nanoseconds measured_time() const;
  std::int64_t peak_memory() const;
  format::Message to_message() const;
};

/// Runs a program with its setup command, and leaves no process behind.
class Runner {
 public:
  explicit Runner(Conversation& conversation) : conversation_(conversation) {}

  /// With `observe_until` the program has no timeout and needs no probe, and it is no failure that it is
  /// ended at that time or when the helper says stop.
  Run run(const Program& program, const ControlFile& control, Watchers watchers,
          std::optional<Nanoseconds> observe_until = {});

 private:
  std::optional<format::Message> run_setup(const Program& program, const Watchers& watchers);
  /// Nothing if the deadline, or a request to stop, came first. The deadline may move while we wait.
  std::optional<ProcessEnd> wait_for(pid_t pid, const std::function<Nanoseconds()>& deadline,
                                     const Watchers& watchers);
  std::optional<format::Message> judge(const Spawner::Request& request, const std::optional<ProcessEnd>& end,
                                       int expected_exit, Nanoseconds timeout);

  Conversation& conversation_;
  Spawner spawner_;
  OutputPipe output_;
  OutputPipe errors_;
};

}  // namespace cppbench::agent
