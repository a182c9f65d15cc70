#include "agent/spawner.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "agent/guard.h"

namespace cppbench::agent {
namespace {

enum class StartStep : std::uint8_t { none, directory, cores, exec };

/// In shared memory, because an emulator turns vfork into fork.
struct StartOutcome {
  StartStep failed_step;
  int error;
};

/// Everything that the child needs, worked out before it exists: it borrows our memory until its exec.
struct ChildPlan {
  const char* path;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  const char* directory;
  std::optional<cpu_set_t> cores;
  int streams[3];
  StartOutcome* outcome;
};

std::vector<char*> pointers_to(const std::vector<std::string>& strings, const std::string* last) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 2);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  if (last != nullptr) pointers.push_back(const_cast<char*>(last->c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

std::optional<cpu_set_t> core_set(const std::vector<int>& cores) {
  if (cores.empty()) return std::nullopt;
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int core : cores) CPU_SET(core, &set);
  return set;
}

StartStep try_to_become_command(const ChildPlan& plan) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  for (int stream = 0; stream < 3; ++stream) dup2(plan.streams[stream], stream);
  if (*plan.directory != '\0' && chdir(plan.directory) != 0) return StartStep::directory;
  if (plan.cores && sched_setaffinity(0, sizeof *plan.cores, &*plan.cores) != 0) return StartStep::cores;
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  execve(plan.path, plan.arguments.data(), plan.environment.data());
  return StartStep::exec;
}

[[noreturn]] void become_command(const ChildPlan& plan) {
  plan.outcome->failed_step = try_to_become_command(plan);
  plan.outcome->error = errno;
  _exit(127);
}

/// vfork copies no page tables, which matters for a short program.
[[gnu::noinline]] pid_t start_at_once(const ChildPlan& plan) {
  const pid_t pid = vfork();  // NOLINT(bugprone-unsafe-functions,clang-analyzer-security.insecureAPI.vfork)
  if (pid == 0) become_command(plan);
  return pid;
}

pid_t start_held(const ChildPlan& plan, const std::function<void(pid_t)>& while_held) {
  Pipe gate;
  const pid_t pid = fork();
  if (pid == 0) {
    gate.writer = {};
    char go = 0;
    if (read(gate.reader.get(), &go, 1) != 1) _exit(127);
    become_command(plan);
  }
  if (pid > 0) {
    while_held(pid);
    write_all(gate.writer.get(), "g");
  }
  return pid;
}

}  // namespace

Spawner::Spawner()
    : null_input_(open_or_fail("/dev/null", O_RDONLY)),
      null_output_(open_or_fail("/dev/null", O_WRONLY)),
      outcome_(-1, sizeof(StartOutcome)) {
  if (!outcome_) fail_errno("cannot map memory");
}

Spawner::Started Spawner::start(const Request& request) {
  const ChildPlan plan{request.command.path.c_str(),
                       pointers_to(request.command.arguments, nullptr),
                       pointers_to(request.program.environment, request.extra_environment),
                       request.program.directory.c_str(),
                       request.is_pinned ? core_set(request.program.cores) : std::nullopt,
                       {request.input >= 0 ? request.input : null_input_.get(),
                        request.output >= 0 ? request.output : null_output_.get(), request.errors},
                       reinterpret_cast<StartOutcome*>(outcome_.data())};
  *plan.outcome = {};
  const Nanoseconds time = now_ns();
  const pid_t pid = request.while_held ? start_held(plan, request.while_held) : start_at_once(plan);
  if (pid < 0) fail_errno("cannot start " + request.command.path);
  remember_group(pid);
  return {pid, time};
}

std::optional<std::string> Spawner::start_failure(const Request& request) const {
  const auto& outcome = *reinterpret_cast<const StartOutcome*>(outcome_.data());
  if (outcome.failed_step == StartStep::none) return std::nullopt;
  std::string what = request.command.path;
  if (outcome.failed_step == StartStep::directory)
    what = "its working directory " + request.program.directory;
  if (outcome.failed_step == StartStep::cores) what = "the cores that it is pinned to";
  return what + ": " + std::strerror(outcome.error);
}

}  // namespace cppbench::agent
