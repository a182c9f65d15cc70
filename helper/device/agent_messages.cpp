#include "device/agent_messages.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "support/error.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

/// Capped at a year, so that the agent can add and multiply it.
std::int64_t whole_nanoseconds(double seconds) { return std::llround(std::min(seconds, 3.2e7) * 1e9); }

const char* sampler_word(project::SamplerChoice choice) {
  if (choice == project::SamplerChoice::automatic) return "auto";
  return choice == project::SamplerChoice::perf ? "perf" : "timer";
}

std::string describe_signal(int signal) {
  static constexpr std::array kNames{"HUP",  "INT",    "QUIT", "ILL",   "TRAP", "ABRT", "BUS",  "FPE",
                                     "KILL", "USR1",   "SEGV", "USR2",  "PIPE", "ALRM", "TERM", "STKFLT",
                                     "CHLD", "CONT",   "STOP", "TSTP",  "TTIN", "TTOU", "URG",  "XCPU",
                                     "XFSZ", "VTALRM", "PROF", "WINCH", "IO",   "PWR",  "SYS"};
  if (signal < 1 || signal > std::ssize(kNames)) return fmt::format("signal {}", signal);
  return fmt::format("signal {}, SIG{} ({})", signal, kNames[signal - 1], strsignal(signal));
}

std::string describe_ending(const format::Message& reply) {
  const std::string ending = reply.text("ending");
  const bool in_setup = reply.has("in_setup");
  if (ending == "unstarted") return "could not be started: " + printable(reply.text("cause"));
  if (ending == "signal") return "was killed by " + describe_signal(static_cast<int>(reply.number("signal")));
  if (ending == "timeout") {
    return fmt::format("timed out after {:g} s. Raise TIMEOUT if it needs longer",
                       static_cast<double>(reply.number("timeout_ns")) / 1e9);
  }
  if (ending == "daemon") {
    return "left main() unfinished while a child of it was still running, as a daemon does. The child was "
           "killed, and a time for half of the work would be wrong. Run it in the foreground";
  }
  if (ending == "no_main") return "ended without reaching main(), or its probe could not reach the agent";
  if (in_setup) return fmt::format("exited with code {}", reply.number("code"));
  return fmt::format("exited with code {}, not {}. Set EXPECT_EXIT if that is right", reply.number("code"),
                     reply.number("expected"));
}

std::string describe_failure(const format::Message& reply) {
  std::string text =
      fmt::format("the {} {}.", reply.has("in_setup") ? "SETUP command" : "program", describe_ending(reply));
  const std::string errors = reply.text("errors");
  if (!trim(errors).empty())
    text += " The end of its stderr:\n" + printable_lines(last_lines(trim(errors), 20));
  return text;
}

/// A counter that shared its hardware with others is scaled up to the whole run.
std::optional<HardwareCount> hardware_count(const format::Message& reply, const std::string& name) {
  const auto enabled = static_cast<double>(reply.number(name + "_enabled_ns"));
  const auto running = static_cast<double>(reply.number(name + "_running_ns"));
  if (reply.number(name) <= 0 || running <= 0) return std::nullopt;
  const double coverage = running < enabled ? running / enabled : 1;
  return HardwareCount{static_cast<std::uint64_t>(static_cast<double>(reply.number(name)) / coverage),
                       coverage};
}

}  // namespace

format::Message define_message(const Launch& launch) {
  const project::Invocation& invocation = launch.invocation;
  format::Message message("define");
  message.add_each("launcher", launch.launcher)
      .add("executable", launch.executable.native())
      .add_each("argument", invocation.arguments)
      .add("directory", invocation.working_directory.native())
      .add("input", invocation.input_file.value_or("").native())
      .add_each("environment", invocation.environment)
      .add_each("setup", invocation.setup)
      .add_each("core", launch.cores)
      .add("exit", invocation.expected_exit)
      .add("timeout_ns", whole_nanoseconds(invocation.timeout_s));
  if (launch.captures_output) message.add("capture", 1);
  if (launch.is_throttled) message.add("throttle", 1);
  for (const StandIn& stand_in : launch.stand_ins)
    message.add("place", stand_in.place.native()).add("stand_in", stand_in.file.native());
  if (launch.fresh_copies) {
    for (const fs::path& file : launch.code_files) message.add("renew", file.native());
  }
  return message;
}

format::Message record_message(ProgramId program, const RecordRequest& request) {
  format::Message message("record");
  message.add("program", program)
      .add("pass", format::pass_name(request.pass))
      .add("sampler", sampler_word(request.sampler))
      .add("event", request.event)
      .add("samples", static_cast<std::int64_t>(request.wanted_samples))
      .add("max_time_ns", whole_nanoseconds(request.max_time_s))
      .add("least_run_ns", whole_nanoseconds(request.least_run_s))
      .add("needs_waits", request.needs_waits ? 1 : 0)
      .add("orders", request.case_orders)
      .add_each("setting", request.probe_settings);
  return message;
}

format::Message observe_message(const ObserveRequest& request) {
  format::Message message("observe");
  message.add_each("pid", request.pids)
      .add_each("tid", request.tids)
      .add("system_wide", request.system_wide ? 1 : 0)
      .add("sampler", sampler_word(request.sampler))
      .add("event", request.event);
  if (request.duration_s) message.add("duration_ns", whole_nanoseconds(*request.duration_s));
  return message;
}

RunResult run_from_message(const format::Message& reply) {
  return {.failure = reply.has("ending") ? std::optional(describe_failure(reply)) : std::nullopt,
          .measured_ns = reply.number("measured_ns"),
          .narrowed = reply.number("narrowed") != 0,
          .main_ns = reply.number("main_ns"),
          .process_ns = reply.number("process_ns"),
          .user_ns = reply.number("user_ns"),
          .system_ns = reply.number("system_ns"),
          .max_rss_bytes = reply.number("max_rss_bytes"),
          .minor_faults = reply.number("minor_faults"),
          .major_faults = reply.number("major_faults"),
          .voluntary_switches = reply.number("voluntary_switches"),
          .involuntary_switches = reply.number("involuntary_switches"),
          .cycles = hardware_count(reply, "cycles"),
          .instructions = hardware_count(reply, "instructions"),
          .leftovers = {reply.number("outlived_ns"), reply.has("left_others")},
          .output = reply.text("output"),
          .case_log = reply.text("case_log"),
          .open_case = static_cast<std::uint64_t>(reply.number("open_case"))};
}

}  // namespace cppbench::device
