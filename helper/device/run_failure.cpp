#include "device/run_failure.h"

#include <fmt/format.h>

#include <array>
#include <cstring>

#include "support/text.h"

namespace cppbench::device {
namespace {

std::string describe_signal(int signal) {
  static constexpr std::array kNames{"HUP",  "INT",    "QUIT", "ILL",   "TRAP", "ABRT", "BUS",  "FPE",
                                     "KILL", "USR1",   "SEGV", "USR2",  "PIPE", "ALRM", "TERM", "STKFLT",
                                     "CHLD", "CONT",   "STOP", "TSTP",  "TTIN", "TTOU", "URG",  "XCPU",
                                     "XFSZ", "VTALRM", "PROF", "WINCH", "IO",   "PWR",  "SYS"};
  if (signal < 1 || signal > std::ssize(kNames)) return fmt::format("signal {}", signal);
  return fmt::format("signal {}, SIG{} ({})", signal, kNames[signal - 1], strsignal(signal));
}

double timeout_seconds(const format::Message& reply) {
  return static_cast<double>(reply.number("timeout_ns")) / 1e9;
}

std::string describe_address(const format::Message& reply) {
  const std::string address = reply.text("address");
  return (parse_number<int>(address) ? "port " : "the socket ") + printable(address);
}

std::string describe_server_ending(const format::Message& reply) {
  const std::string ending = reply.text("ending");
  const double seconds = timeout_seconds(reply);
  if (ending == "never_ready") {
    return fmt::format(
        "never became ready: within {:g} s it printed nothing that matches READY. Its stdout is a pipe, so "
        "it must flush that line. Raise TIMEOUT if it needs longer",
        seconds);
  }
  if (ending == "never_listens") {
    return fmt::format(
        "never became ready: within {:g} s it listened on no socket. Set READY to what it prints when it is "
        "ready, or raise TIMEOUT",
        seconds);
  }
  if (ending == "never_rests") {
    return fmt::format(
        "never became ready: it listens, but was busy for all of {:g} s. Set READY to what it prints when it "
        "is ready, or raise TIMEOUT",
        seconds);
  }
  if (ending == "shared_port") {
    return fmt::format(
        "shares {} with another process, which would get a part of the load. End that process, or use "
        "another port",
        describe_address(reply));
  }
  if (ending == "still_busy")
    return fmt::format("was still busy after its client had ended, until the TIMEOUT of {:g} s", seconds);
  if (ending == "ignores_term") {
    return fmt::format(
        "did not end within {:g} s of SIGTERM, and was killed. Let that signal end it, or raise TIMEOUT if "
        "it needs longer",
        seconds);
  }
  return fmt::format(
      "ended, and left a process that kept {} taken. That process was killed. Let the server end its workers",
      describe_address(reply));
}

std::string describe_ending(const format::Message& reply) {
  const std::string ending = reply.text("ending");
  if (ending == "unstarted") return "could not be started: " + printable(reply.text("cause"));
  if (ending == "signal") return "was killed by " + describe_signal(static_cast<int>(reply.number("signal")));
  if (ending == "timeout")
    return fmt::format("timed out after {:g} s. Raise TIMEOUT if it needs longer", timeout_seconds(reply));
  if (ending == "stopped") return "was stopped by its launcher";
  if (ending == "daemon") {
    return "left main() unfinished while a child of it was still running, as a daemon does. The child was "
           "killed, and a time for half of the work would be wrong. Run it in the foreground";
  }
  if (ending == "no_main") return "ended without reaching main(), or its probe could not reach the agent";
  if (ending != "exit") return describe_server_ending(reply);
  if (reply.has("command")) return fmt::format("exited with code {}", reply.number("code"));
  return fmt::format("exited with code {}, not {}. Set EXPECT_EXIT if that is right", reply.number("code"),
                     reply.number("expected"));
}

/// When a server ended, and what is known of the reason.
std::string describe_stage(const format::Message& reply) {
  const std::string stage = reply.text("stage");
  const bool has_exited = reply.text("ending") == "exit";
  if (stage.empty() || reply.text("ending") == "unstarted") return "";
  if (stage == "serving") return " while its client was running";
  if (stage == "ending")
    return has_exited ? " after SIGTERM. Set EXPECT_EXIT if that is right" : " after SIGTERM";
  std::string text = " before it was ready";
  if (reply.number("is_closing") != 0) {
    text += fmt::format(
        ". If it does not set SO_REUSEADDR, an earlier run's closed connections keep {} taken for about a "
        "minute",
        describe_address(reply));
  } else if (reply.has("address")) {
    text += fmt::format(". Another process has taken {}", describe_address(reply));
  } else if (has_exited && reply.number("code") == 0) {
    text += ". If it becomes a daemon, run it in the foreground";
  }
  return text;
}

}  // namespace

std::string describe_failure(const format::Message& reply) {
  const std::string command = reply.text("command");
  const char* subject = command == "setup"      ? "SETUP command"
                        : command == "client"   ? "LOAD command"
                        : command == "launcher" ? "LAUNCHER command"
                        : command == "server"   ? "server"
                                                : "program";
  std::string text = fmt::format("the {} {}{}.", subject, describe_ending(reply), describe_stage(reply));
  const std::string errors = reply.text("errors");
  if (!trim(errors).empty()) {
    text += fmt::format(" The end of its {}:\n{}", reply.has("server") ? "output" : "stderr",
                        printable_lines(last_lines(trim(errors), 20)));
  }
  return text;
}

}  // namespace cppbench::device
