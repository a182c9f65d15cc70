#include "agent/guard.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "agent/procfs.h"
#include "agent/system.h"

namespace cppbench::agent {
namespace {

/// The groups of the latest setup command, program and client, in memory that the guards share.
struct OpenGroups {
  pid_t ids[3];
};
OpenGroups* open_groups;

bool adopts_orphans;

void adopt_orphans() { adopts_orphans = prctl(PR_SET_CHILD_SUBREAPER, 1) == 0; }

/// Each generation is listed while its parent still holds it.
void kill_family_of(pid_t parent) {
  for (const pid_t child : children_of(parent)) {
    kill(child, SIGSTOP);
    kill_family_of(child);
    kill(child, SIGKILL);
  }
}

[[noreturn]] void work_under_guard(const std::function<int()>& work, pid_t guard) {
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  // A signal to the guard's whole group must leave one of us standing.
  setsid();
  adopt_orphans();
  int status = 0;
  try {
    if (getppid() == guard) status = work();
  } catch (const Hangup&) {
    status = 0;
  }
  end_descendants();
  _exit(status);
}

}  // namespace

sigset_t awaited_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGCHLD, SIGINT, SIGQUIT, SIGTERM}) sigaddset(&signals, signal);
  // Under nohup a hangup stays ignored, by us and by the programs.
  struct sigaction on_hangup {};
  sigaction(SIGHUP, nullptr, &on_hangup);
  if (on_hangup.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);
  return signals;
}

void prepare_guard() {
  sigset_t blocked = awaited_signals();
  // These then show as errors from write(). Ignoring them instead would pass to the programs.
  sigaddset(&blocked, SIGPIPE);
  sigaddset(&blocked, SIGXFSZ);
  sigprocmask(SIG_SETMASK, &blocked, nullptr);
  for (int signal = 1; signal <= SIGSYS; ++signal) {
    if (sigismember(&blocked, signal) == 1) std::signal(signal, SIG_DFL);
  }
  static const SharedMemory shared(-1, sizeof(OpenGroups));
  if (!shared) fail_errno("cannot map memory");
  open_groups = reinterpret_cast<OpenGroups*>(shared.data());
  adopt_orphans();
}

int run_guarded(const std::function<int()>& work) {
  const pid_t guard = getpid();
  const pid_t worker = fork();
  if (worker < 0) fail_errno("the agent cannot start a process");
  if (worker == 0) work_under_guard(work, guard);

  const sigset_t signals = awaited_signals();
  bool asked_to_end = false;
  int status = 0;
  while (waitpid(worker, &status, WNOHANG) == 0) {
    const int signal = sigwaitinfo(&signals, nullptr);
    if (signal < 0 || signal == SIGCHLD) continue;
    asked_to_end = true;
    kill(worker, SIGTERM);
  }
  end_descendants();
  if (asked_to_end) throw Hangup{};
  return status;
}

void remember_group(pid_t group) {
  *std::find(std::begin(open_groups->ids), std::end(open_groups->ids) - 1, 0) = group;
}

void end_descendants() {
  if (!adopts_orphans && waitpid(-1, nullptr, WNOHANG | __WALL) >= 0) kill_family_of(getpid());
  for (pid_t& group : open_groups->ids) {
    if (group != 0) kill(-std::exchange(group, 0), SIGKILL);
  }
  // Each child that dies hands its own children to us. One that has changed its user cannot be killed.
  const Nanoseconds give_up = now_ns() + 10 * kSecond;
  for (pid_t reaped = 0; (reaped = waitpid(-1, nullptr, WNOHANG | __WALL)) >= 0 && now_ns() < give_up;) {
    if (reaped != 0) continue;
    for (const pid_t child : children_of(getpid())) kill(child, SIGKILL);
    usleep(200);
  }
}

}  // namespace cppbench::agent
