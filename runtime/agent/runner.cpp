#include "agent/runner.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>

#include "agent/guard.h"
#include "agent/procfs.h"
#include "agent/throttle.h"

namespace cppbench::agent {
namespace {

constexpr std::size_t kKeptErrorBytes = 4096;
constexpr std::size_t kCapturedBytesAtEachEnd = std::size_t{256} * 1024;

Nanoseconds to_nanoseconds(const timeval& time) {
  return time.tv_sec * kSecond + time.tv_usec * kMicrosecond;
}

format::Message failed_run(std::string_view ending) {
  format::Message message("run");
  message.add("ending", ending);
  return message;
}

}  // namespace

Nanoseconds Run::cpu_time() const {
  return to_nanoseconds(end.usage.ru_utime) + to_nanoseconds(end.usage.ru_stime);
}

Nanoseconds Run::main_time() const {
  if (probe.main_began_ns == 0) return 0;
  // A program that execs another, or leaves by a raw system call, is in main for as long as it lives.
  const std::uint64_t main_ended = probe.main_ended_ns != 0 ? probe.main_ended_ns : end.time;
  return static_cast<Nanoseconds>(main_ended - probe.main_began_ns);
}

Nanoseconds Run::measured_time() const {
  if (probe.main_began_ns == 0 || probe.narrowed == 0) return main_time();
  const std::uint64_t with_open_region = probe.region_ns + probe.main_began_ns + main_time();
  if (probe.open_regions == 0) return static_cast<Nanoseconds>(probe.region_ns);
  return std::max<Nanoseconds>(static_cast<Nanoseconds>(with_open_region), 0);
}

/// The kernel starts a process's peak at that of the memory it had before exec, which was ours. So its figure
/// says nothing about a program that is smaller than we are.
std::int64_t Run::peak_memory() const {
  constexpr long kImprecisionKib = 512;
  rusage ours{};
  getrusage(RUSAGE_SELF, &ours);
  const bool may_be_ours = end.usage.ru_maxrss <= ours.ru_maxrss + kImprecisionKib && probe.peak_kib != 0;
  return 1024 * (may_be_ours ? std::int64_t{probe.peak_kib} : std::int64_t{end.usage.ru_maxrss});
}

format::Message Run::to_message() const {
  format::Message message = failure.value_or(format::Message("run"));
  message.add("measured_ns", measured_time())
      .add("narrowed", probe.narrowed)
      .add("main_ns", main_time())
      .add("process_ns", end.time - began)
      .add("user_ns", to_nanoseconds(end.usage.ru_utime))
      .add("system_ns", to_nanoseconds(end.usage.ru_stime))
      .add("max_rss_bytes", peak_memory())
      .add("minor_faults", end.usage.ru_minflt)
      .add("major_faults", end.usage.ru_majflt)
      .add("voluntary_switches", end.usage.ru_nvcsw)
      .add("involuntary_switches", end.usage.ru_nivcsw);
  if (leftovers.outlived != 0) message.add("outlived_ns", leftovers.outlived);
  if (leftovers.has_others) message.add("left_others", 1);
  if (!output.empty()) message.add("output", output);
  if (!case_log.empty()) message.add("case_log", case_log);
  if (probe.open_case != 0) message.add("open_case", static_cast<std::int64_t>(probe.open_case));
  return message;
}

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
  const int output = program.captures_output ? output_.writer() : -1;
  Spawner::Request request{
      program, program.command, &control.environment_entry(), input.get(), output, errors_.writer(), {}};
  if (program.captures_output) {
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
  control.give_orders(program.case_orders);
  for (Watcher* watcher : watchers) watcher->run_starting();
  const Spawner::Started started = spawner_.start(request);
  if (!request.while_held) announce(started.pid);

  // Each batch of a case has the whole timeout, however many share the process.
  const auto deadline = [&] {
    const auto batch_began = static_cast<Nanoseconds>(control.shared().run.batch_began_ns);
    return observe_until.value_or(std::max(started.time, batch_began) + program.timeout);
  };
  const std::optional<ProcessEnd> end = wait_for(started.pid, deadline, watchers);
  run.began = started.time;
  run.end = end.value_or(ProcessEnd{0, now_ns(), {}});
  const bool finished_main = control.shared().run.main_ended_ns != 0;
  if (end && control.shared().pass == format::Pass::timing)
    run.leftovers = await_leftovers(program.executable, of_setup, end->time);
  end_descendants();
  run.probe = control.shared().run;
  run.case_log = control.case_log();
  for (Watcher* watcher : watchers) watcher->run_ended();

  if (end || !observe_until) run.failure = judge(request, end, program.expected_exit, program.timeout);
  if (!run.failure && !observe_until && run.probe.main_began_ns == 0) run.failure = failed_run("no_main");
  if (!run.failure && !finished_main && run.leftovers.outlived != 0) run.failure = failed_run("daemon");
  const std::string errors = errors_.take();
  if (run.failure)
    run.failure->add("errors", errors.substr(errors.size() - std::min(errors.size(), kKeptErrorBytes)));
  if (program.captures_output) run.output = output_.take() + '\n' + errors;
  return run;
}

/// What the command leaves running, such as a server, lives until the program has ended.
std::optional<format::Message> Runner::run_setup(const Program& program, const Watchers& watchers) {
  const Spawner::Request request{program, program.setup, nullptr, -1, -1, errors_.writer(), {}};
  const Spawner::Started started = spawner_.start(request);
  for (Watcher* watcher : watchers) watcher->setup_started(started.pid);
  // TIMEOUT is for the program, whose work may be far less than its preparation.
  const Nanoseconds timeout = std::max(program.timeout, 60 * kSecond);
  const auto deadline = [&] { return started.time + timeout; };
  auto failure = judge(request, wait_for(started.pid, deadline, watchers), 0, timeout);
  const std::string errors = errors_.take();
  if (failure) failure->add("in_setup", 1).add("errors", errors);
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
    if (std::optional<ProcessEnd> end = report_changes(watchers, pid)) return end;
  }
  return std::nullopt;
}

std::optional<format::Message> Runner::judge(const Spawner::Request& request,
                                             const std::optional<ProcessEnd>& end, int expected_exit,
                                             Nanoseconds timeout) {
  if (!end) return failed_run("timeout").add("timeout_ns", timeout);
  if (const auto cause = spawner_.start_failure(request)) return failed_run("unstarted").add("cause", *cause);
  if (WIFSIGNALED(end->status)) return failed_run("signal").add("signal", WTERMSIG(end->status));
  if (WEXITSTATUS(end->status) == expected_exit) return std::nullopt;
  return failed_run("exit").add("code", WEXITSTATUS(end->status)).add("expected", expected_exit);
}

}  // namespace cppbench::agent
