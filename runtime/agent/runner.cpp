#include "agent/runner.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "agent/guard.h"
#include "agent/procfs.h"
#include "agent/server/served_run.h"
#include "agent/throttle.h"

namespace cppbench::agent {
namespace {

/// Asks a launcher that is still running to end, before we kill it. Only the launcher can remove its shared
/// memory and the ranks on other hosts.
class LauncherFarewell {
 public:
  explicit LauncherFarewell(pid_t launcher) : launcher_(launcher) {}
  LauncherFarewell(const LauncherFarewell&) = delete;
  ~LauncherFarewell() {
    const auto is_running = [&] { return waitpid(launcher_, nullptr, WNOHANG) == 0; };
    if (!is_running()) return;
    kill(launcher_, SIGTERM);
    // An interrupted helper waits three seconds for us.
    for (const Nanoseconds give_up = now_ns() + 2 * kSecond; is_running() && now_ns() < give_up;)
      usleep(5000);
  }

 private:
  pid_t launcher_;
};

}  // namespace

Run Runner::run(const Program& program, const ControlFile& control, Watchers watchers,
                std::optional<Nanoseconds> observe_until) {
  Run run;
  const StandingIn standing_in(program.stand_ins);
  errors_.keep(0, kKeptErrorBytes);
  if (!program.setup.arguments.empty()) run.failure = run_setup(program, watchers);
  if (run.failure) {
    end_descendants();
    return run;
  }

  const std::vector<pid_t> of_setup =
      program.setup.arguments.empty() ? std::vector<pid_t>() : children_of(getpid());
  const Descriptor input =
      program.input_file.empty() ? Descriptor() : open_or_fail(program.input_file, O_RDONLY);
  const int output = program.captures_output || program.is_server() ? output_.writer() : -1;
  Spawner::Request request{
      program, program.command, &control.environment_entry(), input.get(), output, errors_.writer(), {}};
  if (program.is_server()) {
    output_.keep(0, kKeptErrorBytes);
  } else if (program.captures_output) {
    for (OutputPipe* pipe : {&output_, &errors_})
      pipe->keep(kCapturedBytesAtEachEnd, kCapturedBytesAtEachEnd);
  }
  Throttle throttle;
  if (program.is_throttled) watchers.push_back(&throttle);
  const auto announce = [&](pid_t pid) {
    for (Watcher* watcher : watchers) watcher->run_started(pid);
  };
  if (std::any_of(watchers.begin(), watchers.end(),
                  [](Watcher* watcher) { return watcher->holds_process(); }))
    request.while_held = announce;

  control.shared().run = {};
  control.shared().run.narrowed = program.is_server() ? 1 : 0;
  control.shared().server = program.is_server() ? format::Server::yes : format::Server::no;
  control.give_orders(program.case_orders);
  for (Watcher* watcher : watchers) watcher->run_starting();
  const Spawner::Started started = spawner_.start(request);
  if (!request.while_held) announce(started.pid);

  run = program.is_server()
            ? ServedRun({conversation_, spawner_, request, control, watchers, output_, errors_}, started.pid,
                        of_setup)
                  .run()
            : await_program(request, started, control, watchers, of_setup, observe_until);
  end_descendants();
  run.probe = control.shared().run;
  run.case_log = control.case_log();
  for (Watcher* watcher : watchers) watcher->run_ended();

  const std::string errors = errors_.take();
  const std::string printed = output >= 0 ? output_.take() : "";
  if (run.load) {
    run.load->has_marks = control.shared().server == format::Server::with_marks;
    return run;
  }
  if (run.failure) run.failure->add("errors", end_of_errors(errors));
  if (program.captures_output) run.output = printed + '\n' + errors;
  return run;
}

Run Runner::await_program(const Spawner::Request& request, Spawner::Started started,
                          const ControlFile& control, const Watchers& watchers,
                          const std::vector<pid_t>& of_setup, std::optional<Nanoseconds> observe_until) {
  const Program& program = request.program;
  const format::RunState& probe = control.shared().run;
  // Each batch of a case has the whole timeout, however many share the process.
  const auto deadline = [&] {
    const auto batch_began = static_cast<Nanoseconds>(probe.batch_began_ns);
    return observe_until.value_or(std::max(started.time, batch_began) + program.timeout);
  };
  std::optional<LauncherFarewell> farewell;
  if (program.is_launcher()) farewell.emplace(started.pid);
  const std::optional<ProcessEnd> end = wait_for(started.pid, deadline, watchers);
  Run run;
  run.began = started.time;
  run.end = end.value_or(ProcessEnd{0, now_ns(), {}});
  const bool finished_main = probe.main_ended_ns != 0;
  if (end && control.shared().pass == format::Pass::timing)
    run.leftovers = await_leftovers(program.executable, of_setup, end->time);

  if (end || !observe_until)
    run.failure = judge_end(spawner_, request, end, program.expected_exit, program.timeout);
  if (!run.failure && !observe_until && !program.is_launcher() && probe.main_began_ns == 0)
    run.failure = failed_run("no_main");
  if (!run.failure && !finished_main && run.leftovers.outlived != 0) run.failure = failed_run("daemon");
  return run;
}

/// What the command leaves running, such as a server, lives until the program has ended.
std::optional<format::Message> Runner::run_setup(const Program& program, const Watchers& watchers) {
  const Spawner::Request request{program, program.setup, nullptr, -1, -1, errors_.writer(), {}};
  const Spawner::Started started = spawner_.start(request);
  for (Watcher* watcher : watchers) watcher->stranger_started(started.pid);
  // TIMEOUT is for the program, whose work may be far less than its preparation.
  const Nanoseconds timeout = std::max(program.timeout, 60 * kSecond);
  const auto deadline = [&] { return started.time + timeout; };
  auto failure = judge_end(spawner_, request, wait_for(started.pid, deadline, watchers), 0, timeout);
  const std::string errors = errors_.take();
  if (failure) failure->add("command", "setup").add("errors", errors);
  return failure;
}

std::optional<ProcessEnd> Runner::wait_for(pid_t pid, const std::function<Nanoseconds()>& deadline,
                                           const Watchers& watchers) {
  Watchers all = watchers;
  all.insert(all.end(), {&output_, &errors_});
  std::vector<pollfd> descriptors;
  while (now_ns() < deadline() && !conversation_.stop_requested()) {
    descriptors.clear();
    collect_and_wait(conversation_, all, descriptors, deadline());
    if (std::optional<ProcessEnd> end = report_changes(watchers, {pid})) return end;
  }
  return std::nullopt;
}

}  // namespace cppbench::agent
