#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"

namespace cppbench {

/// A program to start. No shell is involved.
struct Command {
  std::vector<std::string> arguments;    // the first is looked up on PATH
  std::vector<std::string> environment;  // changes to ours: "NAME=value" sets, "NAME" removes
  bool merge_errors = false;             // stderr goes with stdout, in order
  /// It then has no terminal, so a prompt fails at once. A group in the background would wait for ever.
  bool own_session = false;
  /// While we have the terminal it stays in our group, where it can ask the user. Else it has its own
  /// session.
  bool may_prompt = false;
};

/// A running command with pipes to its three streams, in a process group of its own. It gets SIGTERM if
/// the helper dies, and its group is ended on destruction.
class Process {
 public:
  using Timeout = std::optional<std::chrono::milliseconds>;

  explicit Process(const Command& command);
  Process(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }

  /// Returns false if the process no longer reads.
  bool write(std::string_view bytes);
  void close_input();

  /// The next line of stdout without its end; nothing at the end of the stream or of the timeout.
  /// Throws Interrupted.
  std::optional<std::string> read_line(Timeout timeout = {});
  bool output_ended() const { return !output_pipe_; }

  /// Closes stdin, reads to the end, and returns the exit status, or 128 plus the signal's number.
  int wait();

  /// What has arrived on stdout and was not yet returned as a line.
  const std::string& output() const { return output_; }
  /// What has arrived on stderr.
  const std::string& errors() const { return errors_; }

 private:
  bool receive(Timeout timeout);
  bool reap();

  bool is_in_our_group_ = false;
  pid_t id_ = -1;
  std::optional<int> status_;
  Descriptor input_pipe_, output_pipe_, error_pipe_;
  std::string output_, errors_;
};

struct CommandResult {
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs to the end with an empty stdin. Fails only if the program cannot be started.
CommandResult run_command(const Command& command);

/// Returns stdout. Fails with "cannot <purpose>" and the end of the output unless the status is 0.
std::string run_or_fail(const Command& command, std::string_view purpose);

/// Runs it with our own streams and in our own group, as a shell script would. Returns the exit status.
int run_in_foreground(const std::vector<std::string>& arguments);

/// Becomes the program, or ends with status 127.
[[noreturn]] void replace_process(const std::vector<std::string>& arguments);

/// What a shell makes of a status from waitpid(): the exit code, or 128 plus the signal's number.
int exit_status(int wait_status);

/// Each variable as NAME=value.
std::vector<std::string> own_environment();

/// Applies changes in the form of Command::environment.
std::vector<std::string> changed_environment(std::vector<std::string> entries,
                                             const std::vector<std::string>& changes);

std::optional<fs::path> find_on_path(std::string_view name);

/// The variable's value, unless it is unset or empty.
std::optional<std::string> environment_variable(const std::string& name);

}  // namespace cppbench
