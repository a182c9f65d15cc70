#include "agent/run.h"

#include <sys/wait.h>

#include <algorithm>

namespace cppbench::agent {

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
  const bool may_be_ours =
      end.usage.ru_maxrss <= ours.ru_maxrss + kImprecisionKib && probe.peak_kib != 0 && !load;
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
  if (load) {
    message.add("server", load->server)
        .add("load_began_ns", began)
        .add("was_killed", load->was_killed ? 1 : 0)
        .add("has_marks", load->has_marks ? 1 : 0);
  }
  if (leftovers.outlived != 0) message.add("outlived_ns", leftovers.outlived);
  if (leftovers.has_others) message.add("left_others", 1);
  if (!output.empty()) message.add("output", output);
  if (!case_log.empty()) message.add("case_log", case_log);
  if (probe.open_case != 0) message.add("open_case", static_cast<std::int64_t>(probe.open_case));
  return message;
}

format::Message failed_run(std::string_view ending) {
  format::Message message("run");
  message.add("ending", ending);
  return message;
}

std::string end_of_errors(const std::string& errors) {
  return errors.substr(errors.size() - std::min(errors.size(), kKeptErrorBytes));
}

std::optional<format::Message> judge_end(const Spawner& spawner, const Spawner::Request& request,
                                         const std::optional<ProcessEnd>& end, int expected_exit,
                                         Nanoseconds timeout) {
  if (!end) return failed_run("timeout").add("timeout_ns", timeout);
  if (const auto cause = spawner.start_failure(request)) return failed_run("unstarted").add("cause", *cause);
  if (WIFSIGNALED(end->status)) return failed_run("signal").add("signal", WTERMSIG(end->status));
  if (WEXITSTATUS(end->status) == expected_exit) return std::nullopt;
  return failed_run("exit").add("code", WEXITSTATUS(end->status)).add("expected", expected_exit);
}

}  // namespace cppbench::agent
