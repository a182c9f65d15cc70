#include "support/process.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <thread>

#include "support/error.h"
#include "support/interrupt.h"
#include "support/text.h"

namespace cppbench {
namespace {

using namespace std::chrono_literals;

// How long a process may take to tidy up after SIGTERM.
constexpr auto kGracePeriod = 3s;

struct Pipe {
  Descriptor reader, writer;

  Pipe() {
    std::array<int, 2> ends{};
    if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_errno("cannot create a pipe");
    reader = Descriptor(ends[0]);
    writer = Descriptor(ends[1]);
  }
};

std::vector<char*> null_terminated(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

void read_block(Descriptor& pipe, std::string& into) {
  std::array<char, 1 << 16> block;
  const ssize_t size = read(pipe.get(), block.data(), block.size());
  if (size > 0) {
    into.append(block.data(), size);
  } else if (size == 0 || errno != EINTR) {
    pipe = {};
  }
}

bool has_terminal() {
  const Descriptor terminal(open("/dev/tty", O_RDONLY | O_CLOEXEC));
  return terminal && tcgetpgrp(terminal.get()) == getpgrp();
}

}  // namespace

Process::Process(const Command& command) : is_in_our_group_(command.may_prompt && has_terminal()) {
  const std::vector<std::string> environment = changed_environment(own_environment(), command.environment);
  const std::vector<char*> argv = null_terminated(command.arguments);
  const std::vector<char*> envp = null_terminated(environment);
  Pipe input, output, errors, failure;

  id_ = fork();
  if (id_ < 0) fail_errno("cannot start {}", command.arguments.front());
  if (id_ == 0) {
    if (!is_in_our_group_) command.own_session || command.may_prompt ? setsid() : setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_DFL);
    dup2(input.reader.get(), STDIN_FILENO);
    dup2(output.writer.get(), STDOUT_FILENO);
    dup2((command.merge_errors ? output : errors).writer.get(), STDERR_FILENO);
    execvpe(argv[0], argv.data(), envp.data());
    const int cause = errno;
    _exit(::write(failure.writer.get(), &cause, sizeof cause) < 0 ? 126 : 127);
  }

  failure.writer = {};
  int cause = 0;
  if (TEMP_FAILURE_RETRY(read(failure.reader.get(), &cause, sizeof cause)) > 0) {
    waitpid(id_, nullptr, 0);
    fail("cannot start {}: {}", command.arguments.front(), std::strerror(cause));
  }
  input_pipe_ = std::move(input.writer);
  output_pipe_ = std::move(output.reader);
  error_pipe_ = std::move(errors.reader);
}

Process::~Process() {
  if (status_) return;
  close_input();
  const pid_t target = is_in_our_group_ ? id_ : -id_;
  kill(target, SIGTERM);
  const auto deadline = std::chrono::steady_clock::now() + kGracePeriod;
  for (auto pause = 50us; !reap(); pause = std::min<std::chrono::microseconds>(pause * 2, 20ms)) {
    if (std::chrono::steady_clock::now() > deadline) kill(target, SIGKILL);
    std::this_thread::sleep_for(pause);
  }
}

bool Process::write(std::string_view bytes) {
  try {
    write_all(input_pipe_, bytes, "a pipe");
    return true;
  } catch (const Error&) {
    return false;
  }
}

void Process::close_input() { input_pipe_ = {}; }

std::optional<std::string> Process::read_line(Timeout timeout) {
  const auto start = std::chrono::steady_clock::now();
  std::size_t end = 0;
  while ((end = output_.find('\n')) == std::string::npos) {
    Timeout left = timeout;
    if (left)
      *left -= std::chrono::floor<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
    if (output_ended() || !receive(left)) return std::nullopt;
  }
  std::string line = output_.substr(0, end);
  output_.erase(0, end + 1);
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

int Process::wait() {
  close_input();
  // A daemon that the command started, such as adb's server, may hold the pipes open for ever.
  while (!reap()) receive(output_pipe_ || error_pipe_ ? 100ms : 1ms);
  while ((output_pipe_ || error_pipe_) && receive(0ms)) {
  }
  return *status_;
}

bool Process::receive(Timeout timeout) {
  throw_if_interrupted();
  std::array<pollfd, 2> pipes{{{output_pipe_.get(), POLLIN, 0}, {error_pipe_.get(), POLLIN, 0}}};
  // Wakes up each second, for a signal that arrived between the check above and the call.
  const auto patience = std::clamp<std::chrono::milliseconds>(timeout.value_or(1s), 0ms, 1s);
  const int ready = poll(pipes.data(), pipes.size(), static_cast<int>(patience.count()));
  throw_if_interrupted();
  if (pipes[0].revents != 0) read_block(output_pipe_, output_);
  if (pipes[1].revents != 0) read_block(error_pipe_, errors_);
  return ready != 0 || !timeout || *timeout > patience;
}

bool Process::reap() {
  int status = 0;
  if (!status_ && waitpid(id_, &status, WNOHANG) != 0) status_ = exit_status(status);
  return status_.has_value();
}

CommandResult run_command(const Command& command) {
  Process process(command);
  const int status = process.wait();
  return {status, process.output(), process.errors()};
}

std::string run_or_fail(const Command& command, std::string_view purpose) {
  CommandResult result = run_command(command);
  if (result.status != 0) {
    fail("cannot {}: `{}` ended with status {}\n{}", purpose, shell_join(command.arguments), result.status,
         last_lines(result.output + result.errors, 40));
  }
  return std::move(result.output);
}

int run_in_foreground(const std::vector<std::string>& arguments) {
  const pid_t child = fork();
  if (child < 0) fail_errno("cannot start {}", arguments.front());
  if (child == 0) replace_process(arguments);
  int status = 0;
  if (TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) fail_errno("cannot wait for {}", arguments.front());
  return exit_status(status);
}

void replace_process(const std::vector<std::string>& arguments) {
  execvp(arguments.front().c_str(), null_terminated(arguments).data());
  std::fprintf(stderr, "cppbench: error: cannot start %s: %s\n", arguments.front().c_str(),
               std::strerror(errno));
  _exit(127);
}

int exit_status(int wait_status) {
  return WIFSIGNALED(wait_status) ? 128 + WTERMSIG(wait_status) : WEXITSTATUS(wait_status);
}

std::vector<std::string> own_environment() {
  std::vector<std::string> entries;
  for (char** entry = environ; *entry != nullptr; ++entry) entries.emplace_back(*entry);
  return entries;
}

std::vector<std::string> changed_environment(std::vector<std::string> entries,
                                             const std::vector<std::string>& changes) {
  for (const std::string& change : changes) {
    const std::size_t equals = change.find('=');
    const std::string prefix = change.substr(0, equals) + '=';
    std::erase_if(entries, [&](const std::string& entry) { return entry.starts_with(prefix); });
    if (equals != std::string::npos) entries.push_back(change);
  }
  return entries;
}

std::optional<fs::path> find_on_path(std::string_view name) {
  for (const std::string& folder : split(environment_variable("PATH").value_or(""), ':')) {
    fs::path candidate = fs::path(folder) / name;
    if (access(candidate.c_str(), X_OK) == 0 && !fs::is_directory(candidate)) return candidate;
  }
  return std::nullopt;
}

std::optional<std::string> environment_variable(const std::string& name) {
  const char* value = std::getenv(name.c_str());
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

}  // namespace cppbench
