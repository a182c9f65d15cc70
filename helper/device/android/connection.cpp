#include "device/android/connection.h"

#include <thread>

#include "support/console.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::device {

Connection::Connection(const Adb& adb, const fs::path& host_scratch)
    : shell_(adb), facts_(read_android_facts(shell_)) {
  lock();
  // The shell ends with its input. A hang-up arrives at the same moment, and must not cut the trap short.
  shell_.run(fmt::format("restore=; trap 'eval \"$restore\"; rm -rf {0}' EXIT; trap '' HUP PIPE TERM\n"
                         "rm -rf {0} && mkdir {0}",
                         scratch().string()),
             "make a scratch folder");
  host_scratch_.emplace(fs::absolute(host_scratch));
}

void Connection::lock() {
  shell_.run(fmt::format("mkdir -p {0} && command exec 9<{0}", kRoot), "make a folder for CppBench");
  // Asking again and again leaves no waiting process on the device if we are interrupted.
  for (bool said = false;; said = true) {
    // mksh passes on no descriptor above 2.
    const CommandResult attempt = shell_.try_run("flock -n 0 <&9");
    if (attempt.status == 0) return;
    if (!attempt.output.empty()) fail("cannot lock {}: {}", adb().serial, trim(attempt.output));
    if (!said) console::status(fmt::format("Waiting for another build to finish with {}", adb().serial));
    std::this_thread::sleep_for(std::chrono::milliseconds(250));
  }
}

void Connection::check() { shell_.try_run("true", std::chrono::seconds(20)); }

void Connection::push(const fs::path& from, const fs::path& to) { transfer("push", from, to); }

void Connection::pull(const fs::path& from, const fs::path& to) { transfer("pull", from, to); }

void Connection::transfer(const std::string& verb, const fs::path& from, const fs::path& to) {
  const CommandResult result = run_command(adb().command({verb, from, to}));
  check();
  if (result.status != 0)
    fail("cannot {} {} to {}:\n{}", verb, from.string(), to.string(),
         last_lines(result.output + result.errors, 5));
}

void Connection::preserve_property(const std::string& name) {
  const std::string output = shell_.run("getprop " + shell_quote(name), "read " + name);
  const std::string undo = fmt::format(R"sh([ "$(getprop {0})" = {1} ] || setprop {0} {1}; )sh",
                                       shell_quote(name), shell_quote(trim(output)));
  // The oldest value is put back last.
  shell_.run(fmt::format("restore={}$restore", shell_quote(undo)), "remember " + name);
}

void Connection::set_property_meanwhile(const std::string& name, const std::string& value) {
  preserve_property(name);
  shell_.run(shell_join({"setprop", name, value}), "set " + name);
}

std::vector<int> Connection::processes_named(const std::string& name) {
  std::vector<int> found;
  for (const std::string& word :
       split(trim(shell_.try_run("pidof -o $$ -- " + shell_quote(name)).output), ' '))
    if (const auto pid = parse_number<int>(word)) found.push_back(*pid);
  return found;
}

std::optional<fs::path> Connection::find_command(const std::string& name) {
  const CommandResult result = shell_.try_run("whence -p -- " + shell_quote(name));
  if (result.status != 0) return std::nullopt;
  return trim(result.output);
}

}  // namespace cppbench::device
