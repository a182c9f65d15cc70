#include "device/ssh/ssh.h"

#include <cctype>
#include <utility>

#include "support/error.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

constexpr std::string_view kOutputBegins = "cppbench-output-begins";

/// A socket's path holds 107 bytes, of which we and ssh need 45. ssh also expands %, $ and ~ in it.
fs::path folder_for_sockets() {
  const std::string folder = environment_variable("TMPDIR").value_or("");
  const bool suits = folder.starts_with('/') && folder.size() <= 60 &&
                     folder.find_first_of("%$~") == std::string::npos && fs::is_directory(folder);
  return suits ? folder : "/tmp";
}

/// Joins two lines of shell by a pipe, and fails if either does. Not every sh has pipefail.
Command pipeline(const std::string& writer, const std::string& reader) {
  return {.arguments = {"/bin/sh", "-c",
                        fmt::format("exec 3>&1\n"
                                    "failed=$({{ {{ {} || echo $? >&4; }} | {{ {}; }} >&3; }} 4>&1) &&\n"
                                    "exit ${{failed:-0}}",
                                    writer, reader)},
          .environment = {"TAR_OPTIONS"},
          .own_session = true};
}

std::string remedy_for_ssh(const std::string& errors) {
  if (errors.find("Host key verification failed") != std::string::npos)
    return "Its host key is unknown or has changed. Connect once with ssh itself, and check the key.";
  if (errors.find("Permission denied (") != std::string::npos)
    return "Load your key with ssh-add, or run this in a terminal, where ssh can ask you.";
  return "Check CPPBENCH_SSH and CPPBENCH_SSH_COMMAND: ssh must be able to run `sh` there.";
}

}  // namespace

std::string choose_destination(const std::vector<std::string>& destinations,
                               const std::optional<std::string>& allocation) {
  if (destinations.empty() && allocation) return allocated_id(*allocation);
  if (destinations.empty())
    fail("the runner is `ssh`, but no machine is named. Set CPPBENCH_SSH, such as to user@host.");
  if (!allocation) return destinations.front();
  for (const std::string& destination : destinations)
    if (resource_id(destination) == allocated_id(*allocation)) return destination;
  fail(
      "CTest allocated the machine `{}`, which is not in CPPBENCH_SSH ({}). Write the resource file again "
      "with `cppbench devices --ssh LIST --resource-spec-file FILE`.",
      printable(allocated_id(*allocation)), printable(join(destinations, ",")));
}

std::string for_any_login_shell(const std::string& script) {
  // Shells disagree on quotes, line ends and `!`, even within quotes. They agree on a backslash and digits.
  std::string encoded;
  for (const unsigned char c : script) {
    const bool is_plain = std::isalnum(c) != 0 || c == ' ' || c == '/';
    encoded += is_plain ? std::string(1, static_cast<char>(c)) : fmt::format("\\{:03o}", c);
  }
  return fmt::format(R"sh(exec sh -c 'eval "$(printf "$1")"' sh '{}')sh", encoded);
}

Ssh::Ssh(std::string program, std::string destination)
    : program_(std::move(program)), destination_(std::move(destination)) {
  // A machine that asks for a second factor is often reached through a connection that the user keeps open.
  if (run_command({.arguments = words({"-O", "check"}), .own_session = true}).status != 0)
    sockets_.emplace(folder_for_sockets() / "cppbench-ssh");
}

std::string Ssh::sharing_program() const {
  return sockets_ ? program_ + " -S " + shell_quote((sockets_->path() / "s").string()) : program_;
}

std::vector<std::string> Ssh::words(const std::vector<std::string>& options) const {
  std::vector<std::string> all{"/bin/sh", "-c", sharing_program() + R"( "$@")", "ssh"};
  // What the user's configuration does for a login would garble or stop our sessions. scp overrides it too.
  all.insert(all.end(), {"-T", "-x", "-oRemoteCommand=none", "-oClearAllForwardings=yes"});
  all.insert(all.end(), options.begin(), options.end());
  all.insert(all.end(), {"--", destination_});
  return all;
}

Command Ssh::shell_command() const {
  Command command{.arguments = words({sockets_ ? "-oControlMaster=yes" : "-oControlMaster=no",
                                      "-oControlPersist=no", "-oServerAliveInterval=15"}),
                  .may_prompt = true};
  command.arguments.emplace_back("exec sh");
  return command;
}

std::string Ssh::session(const std::string& script) const {
  std::vector<std::string> all = words({"-oControlMaster=no", "-oBatchMode=yes"});
  all.push_back(for_any_login_shell("umask 077; " + script));
  return shell_join(all);
}

Command Ssh::read_from(const std::string& script, const std::string& reader) const {
  return pipeline(
      session(fmt::format("echo; echo {}; {}", kOutputBegins, script)),
      fmt::format(R"(while read -r line && [ "$line" != {} ]; do :; done; {})", kOutputBegins, reader));
}

Command Ssh::script_command(const std::string& script) const { return read_from(script, "cat"); }

Command Ssh::push_command(const fs::path& from, const fs::path& to) const {
  // Run by root, tar would give the files the owners and the modes that they have here.
  return pipeline(
      shell_join({"tar", "-C", from, "-cf", "-", "."}),
      session(fmt::format("cd {} && tar -xof - && chmod -R go-rwx . >&2", shell_quote(to.string()))));
}

Command Ssh::pull_command(Entry entry, const fs::path& from, const fs::path& to) const {
  if (entry == Entry::file) return read_from(shell_join({"cat", from}), "cat >" + shell_quote(to.string()));
  return read_from(fmt::format("cd {} && tar -cf - .", shell_quote(from.string())),
                   shell_join({"tar", "-C", to, "-xomf", "-"}));
}

std::string Ssh::explain(const Silence& silence) const {
  const std::string name = printable(destination_);
  const std::string errors = replaced(silence.errors, "\r", "");
  if (!silence.had_answered) {
    const std::string said(trim(last_lines(silence.output + errors, 15)));
    return fmt::format("cannot reach {} through ssh{}\n{}", name,
                       said.empty() ? ", which gave no answer." : ":\n" + printable_lines(said),
                       remedy_for_ssh(errors));
  }
  return fmt::format("{} {}{}. Check the network and the machine, and run again.", name,
                     silence.has_ended ? "was disconnected" : "stopped answering",
                     silence.has_ended && !trim(errors).empty()
                         ? " (" + printable(trim(last_lines(trim(errors), 1))) + ")"
                         : "");
}

}  // namespace cppbench::device
