#include "device/agent_messages.h"

#include <algorithm>
#include <cmath>

#include "device/run_failure.h"
#include "support/pattern.h"

namespace cppbench::device {
namespace {

/// Capped at a year, so that the agent can add and multiply it.
std::int64_t whole_nanoseconds(double seconds) { return std::llround(std::min(seconds, 3.2e7) * 1e9); }

const char* sampler_word(project::SamplerChoice choice) {
  if (choice == project::SamplerChoice::automatic) return "auto";
  return choice == project::SamplerChoice::perf ? "perf" : "timer";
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

std::optional<Load> load_of(const format::Message& reply) {
  if (!reply.has("server")) return std::nullopt;
  return Load{static_cast<std::int32_t>(reply.number("server")),
              static_cast<std::uint64_t>(reply.number("load_began_ns")), reply.number("was_killed") != 0,
              reply.number("has_marks") != 0};
}

}  // namespace

format::Message define_message(const Launch& launch) {
  const project::Invocation& invocation = launch.invocation;
  format::Message message("define");
  message.add_each("emulator", launch.emulator)
      .add("executable", launch.executable.native())
      .add_each("argument", invocation.arguments)
      .add("directory", invocation.working_directory.native())
      .add("input", invocation.input_file.value_or("").native())
      .add_each("environment", invocation.environment)
      .add_each("setup", invocation.setup)
      .add_each("load", invocation.load)
      .add_each("core", launch.cores)
      .add("exit", invocation.expected_exit)
      .add("timeout_ns", whole_nanoseconds(invocation.timeout_s));
  if (!invocation.ready.empty()) message.add("ready", Pattern(invocation.ready, "READY").posix());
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
          .main_ns = reply.has("server") ? std::nullopt : std::optional(reply.number("main_ns")),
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
          .load = load_of(reply),
          .output = reply.text("output"),
          .case_log = reply.text("case_log"),
          .open_case = static_cast<std::uint64_t>(reply.number("open_case"))};
}

}  // namespace cppbench::device
