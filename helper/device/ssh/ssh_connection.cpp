#include "device/ssh/ssh_connection.h"

#include <utility>
#include <vector>

#include "support/error.h"
#include "support/text.h"
#include "support/warnings/machine.h"

namespace cppbench::device {
namespace {

/// Prints the first folder that is ours alone and may hold programs. Several machines can share one home, and
/// LD_LIBRARY_PATH cannot name a folder that has a colon or a semicolon.
constexpr std::string_view kRootScript = R"sh(
  umask 077
  for folder in "${XDG_CACHE_HOME:-$HOME/.cache}/cppbench/remote-$(uname -n)" \
                "/var/tmp/cppbench-$(id -u)" "/tmp/cppbench-$(id -u)"; do
    case $folder in [!/]* | *[:\;]*) continue ;; esac
    trial=$folder/.trial-$$
    (mkdir -p "$folder" && [ ! -L "$folder" ] && [ -O "$folder" ] && chmod 700 "$folder" || exit
     echo 'exit 0' >"$trial" && chmod 700 "$trial" && "$trial"
     runs=$?; rm -f "$trial"; exit $runs) 2>/dev/null && (cd "$folder" && pwd -P) && break
  done)sh";

/// Prints the folder whose lock stands for the machine. It stays empty, and every account can open it.
constexpr std::string_view kLockScript = R"sh(
  mkdir -m 755 /tmp/cppbench.lock 2>/dev/null
  if [ -d /tmp/cppbench.lock ]; then echo /tmp/cppbench.lock; else echo /; fi)sh";

/// Empty for a kind that is not known here.
std::string_view processor_family(const std::string& name) {
  if (starts_with_any(name, {"arm", "ARM", "aarch64", "AARCH64"})) return "arm";
  if (starts_with_any(name, {"x86", "amd64", "AMD64"}) || name.ends_with("86")) return "x86";
  if (starts_with_any(name, {"ppc", "powerpc"})) return "power";
  for (const std::string_view family : {"riscv", "mips", "s390", "loongarch"})
    if (name.starts_with(family)) return family;
  return {};
}

}  // namespace

SystemFacts read_system_facts(Shell& shell) {
  const std::string name = printable(shell.transport().name());
  std::vector<std::string> lines = split(trim(shell.run(R"(uname -s && uname -n && uname -r && uname -m &&
      for tool in find flock sleep stat tar xargs; do command -v $tool >/dev/null || echo $tool; done)",
                                                        "ask for the system")),
                                         '\n');
  if (lines.size() < 4 || lines[0] != "Linux")
    fail("{} runs {}, and CppBench measures on Linux.", name, lines.empty() ? "" : printable(lines[0]));
  if (lines.size() > 4) {
    fail("{} lacks the standard commands that CppBench needs there: {}.", name,
         printable(join({lines.begin() + 4, lines.end()}, ", ")));
  }
  return {.kernel = lines[0], .name = lines[1], .release = lines[2], .architecture = lines[3]};
}

bool is_foreign_processor(const std::string& one, const std::string& other) {
  const std::string_view first = processor_family(one);
  const std::string_view second = processor_family(other);
  return !first.empty() && !second.empty() && first != second;
}

SshConnection::SshConnection(std::unique_ptr<Transport> ssh, const fs::path& host_scratch)
    : Connection(std::move(ssh)), facts_(read_system_facts(shell())) {
  const CommandResult folder = shell().try_run(kRootScript);
  if (folder.status != 0) {
    fail(
        "{} has no folder in which you may write and run programs: ~/.cache, /var/tmp and /tmp are "
        "read-only, full or noexec. Set XDG_CACHE_HOME there to one.",
        printable(transport().name()));
  }
  occupy(trim(folder.output), trim(shell().run(kLockScript, "make the lock")), host_scratch);
  // The shell ignores every gentler signal, and its death frees the lock.
  const std::string last_resort = fmt::format(
      "kill $(cat {}); rm -rf {}; kill -KILL {}", shell_quote(agent_id_file().string()),
      shell_quote(scratch().string()), shell_quote(trim(shell().run("echo $$", "find the shell"))));
  watchdog_.emplace(transport(), scratch() / "alive", last_resort);
}

Command SshConnection::agent_command(const fs::path& agent, const project::Toolchain& toolchain) {
  // Only a trial tells, since a kernel may emulate foreign programs. With no input, the agent just greets.
  const CommandResult trial = shell().try_run(shell_quote(agent.string()));
  if (trial.status != 0) {
    fail(
        "{} ({}) cannot run the programs of this build, which is for {}. Configure a build tree with a "
        "toolchain file for that machine.{}",
        printable(transport().name()), printable(facts_.architecture), toolchain.processor,
        is_foreign_processor(facts_.architecture, toolchain.processor)
            ? ""
            : "\n" + printable_lines(last_lines(trial.output, 5)));
  }
  watchdog_->await_start();
  return transport().script_command(fmt::format(
      "echo $$ >{} && exec {}", shell_quote(agent_id_file().string()), shell_quote(agent.string())));
}

void SshConnection::describe(const project::Toolchain& toolchain, Machine& machine) {
  machine.runner = "ssh";
  machine.name = facts_.name;
  machine.system = facts_.kernel + ' ' + facts_.release;
  machine.emulated = is_foreign_processor(facts_.architecture, toolchain.processor);
  machine.architecture = machine.emulated ? toolchain.processor : facts_.architecture;
  if (machine.emulated) machine.warnings.push_back(warnings::kEmulated("a program on " + facts_.name));
}

}  // namespace cppbench::device
