#include "device/remote/connection.h"

#include <thread>

#include "support/console.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::device {

void Connection::occupy(const fs::path& root, const fs::path& lock, const fs::path& host_scratch) {
  root_ = root;
  wait_for_lock(lock);
  // The shell ends with its input. A hang-up arrives at the same moment, and must not cut the trap short.
  shell_.run(fmt::format(R"(scratch={} at_exit=
                            trap 'eval "$at_exit"; rm -rf "$scratch"' EXIT; trap '' HUP PIPE TERM
                            rm -rf "$scratch" && mkdir "$scratch")",
                         shell_quote(scratch().string())),
             "make a scratch folder");
  host_scratch_.emplace(fs::absolute(host_scratch));
}

void Connection::wait_for_lock(const fs::path& lock) {
  // The dot makes it fail on anything but a folder, where a pipe of that name would make it hang.
  shell_.run("command exec 9<" + shell_quote((lock / ".").string()), "open the lock");
  const std::string name = printable(transport().name());
  // Asking again and again leaves no waiting process on the machine if we are interrupted.
  for (bool said = false;; said = true) {
    // mksh passes on no descriptor above 2.
    const CommandResult attempt = shell_.try_run("flock -n 0 <&9");
    if (attempt.status == 0) return;
    if (!attempt.output.empty()) fail("cannot lock {}: {}", name, printable(trim(attempt.output)));
    if (!said) console::status("Waiting for another build to finish with " + name);
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
  }
}

void Connection::run_at_exit(const std::string& script) {
  shell_.run(fmt::format("at_exit={}$at_exit", shell_quote(script + '\n')), "prepare the clean-up");
}

void Connection::check() { shell_.try_run("true", std::chrono::seconds(20)); }

void Connection::transfer(const Command& command, std::string_view purpose) {
  const CommandResult result = run_command(command);
  check();
  if (result.status != 0)
    fail("cannot {}:\n{}", purpose, printable_lines(last_lines(result.output + result.errors, 5)));
}

std::vector<int> Connection::processes_named(const std::string& name) {
  std::vector<int> found;
  for (const std::string& word :
       split(trim(shell_.try_run("pidof -o $$ -- " + shell_quote(name)).output), ' '))
    if (const auto pid = parse_number<int>(word)) found.push_back(*pid);
  return found;
}

std::optional<fs::path> Connection::find_command(const std::string& name) {
  // `command -v` would answer with the shell's own `true` or `echo`, which the agent cannot start.
  const CommandResult result = shell_.try_run(fmt::format(
      R"((name={}; IFS=:; set -f
          try() {{ [ -f "$1" ] && [ -x "$1" ] && echo "$1" && exit; }}
          case $name in */*) try "$name" ;; *) for folder in $PATH; do try "$folder/$name"; done ;; esac
          exit 1))",
      shell_quote(name)));
  if (result.status != 0) return std::nullopt;
  return trim(result.output);
}

}  // namespace cppbench::device
