#pragma once

#include <optional>
#include <string>

#include "agent/output_pipe.h"
#include "agent/run.h"

namespace cppbench::agent {

/// Runs a program with its setup command, and leaves no process behind.
class Runner {
 public:
  explicit Runner(Conversation& conversation) : conversation_(conversation) {}

  /// With `observe_until` the program has no timeout and needs no probe, and it is no failure that it is
  /// ended at that time or when the helper says stop.
  Run run(const Program& program, const ControlFile& control, Watchers watchers,
          std::optional<Nanoseconds> observe_until = {});

 private:
  Run await_program(const Spawner::Request& request, Spawner::Started started, const ControlFile& control,
                    const Watchers& watchers, const std::vector<pid_t>& of_setup,
                    std::optional<Nanoseconds> observe_until);
  std::optional<format::Message> run_setup(const Program& program, const Watchers& watchers);
  /// Nothing if the deadline, or a request to stop, came first. The deadline may move while we wait.
  std::optional<ProcessEnd> wait_for(pid_t pid, const std::function<Nanoseconds()>& deadline,
                                     const Watchers& watchers);

  Conversation& conversation_;
  Spawner spawner_;
  OutputPipe output_;
  OutputPipe errors_;
};

}  // namespace cppbench::agent
