#include "project/confine/supervisor.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include "project/confine/landlock.h"
#include "project/confine/write_watch.h"
#include "support/error.h"
#include "support/process.h"
#include "support/text.h"

namespace cppbench::project {
namespace {

bool is_our_child(const fs::path& process) {
  std::ifstream status(process / "status");
  const std::string wanted = fmt::format("PPid:\t{}", getpid());
  for (std::string line; std::getline(status, line);) {
    if (line.starts_with("PPid:")) return line == wanted;
  }
  return false;
}

/// Orphans become our children, so each round reaches one more generation.
void end_descendants() {
  while (waitpid(-1, nullptr, WNOHANG) >= 0) {
    for (const auto& process : fs::directory_iterator("/proc")) {
      const auto id = parse_number<pid_t>(process.path().filename().native());
      if (id && is_our_child(process) && kill(*id, SIGKILL) == 0) waitpid(*id, nullptr, 0);
    }
  }
}

int serve_until_exit(pid_t command, const Descriptor& signals, const std::optional<WriteWatch>& watch) {
  std::array<pollfd, 2> events{{{signals.get(), POLLIN, 0}, {watch ? watch->descriptor() : -1, POLLIN, 0}}};
  while (true) {
    if (poll(events.data(), events.size(), -1) <= 0) continue;
    if (events[1].revents != 0) watch->answer();
    signalfd_siginfo signal{};
    if (events[0].revents == 0 || read(signals.get(), &signal, sizeof signal) <= 0) continue;
    if (signal.ssi_signo != SIGCHLD) return 128 + static_cast<int>(signal.ssi_signo);
    int status = 0;
    for (pid_t ended = 0; (ended = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (ended == command) return exit_status(status);
    }
  }
}

}  // namespace

int supervise(const Confinement& confinement, const std::vector<std::string>& command) {
  sigset_t awaited, original;
  sigemptyset(&awaited);
  for (const int signal : {SIGCHLD, SIGTERM, SIGINT}) sigaddset(&awaited, signal);
  sigprocmask(SIG_BLOCK, &awaited, &original);
  const Descriptor signals(signalfd(-1, &awaited, SFD_CLOEXEC));
  if (!signals) fail_errno("cannot wait for the build");
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  Descriptor log = open_file(confinement.refusal_log, O_WRONLY | O_CREAT | O_APPEND);
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  const bool has_landlock = enforce_with_landlock(confinement);
  const std::optional<WriteWatch> watch = WriteWatch::start(confinement, std::move(log));

  const pid_t child = fork();
  if (child < 0) fail_errno("cannot start {}", command.front());
  if (child == 0) {
    sigprocmask(SIG_SETMASK, &original, nullptr);
    clearenv();
    for (const std::string& entry : confinement.environment) putenv(const_cast<char*>(entry.c_str()));
    if (has_landlock) setenv(kLandlockVariable, "1", 1);
    if (watch) setenv(kRefusalLogVariable, confinement.refusal_log.c_str(), 1);
    replace_process(command);
  }
  try {
    const int status = serve_until_exit(child, signals, watch);
    end_descendants();
    return status;
  } catch (...) {
    end_descendants();
    throw;
  }
}

}  // namespace cppbench::project
