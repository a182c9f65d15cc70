#pragma once

#include <functional>
#include <optional>
#include <string>

#include "agent/program.h"

namespace cppbench::agent {

/// Starts commands, each in a process group of its own.
class Spawner {
 public:
  Spawner();

  struct Request {
    const Program& program;
    const CommandLine& command;
    const std::string* extra_environment;
    int input;   // negative: empty
    int output;  // negative: discarded
    int errors;
    /// If set, it is called with the new process's id while that waits before its exec.
    std::function<void(pid_t)> while_held;
    bool is_pinned = true;  // to the program's cores
  };

  struct Started {
    pid_t pid;
    Nanoseconds time;
  };
  Started start(const Request& request);

  /// Once the process has ended: why it never became the command, if it did not.
  std::optional<std::string> start_failure(const Request& request) const;

 private:
  Descriptor null_input_;
  Descriptor null_output_;
  SharedMemory outcome_;
};

}  // namespace cppbench::agent
