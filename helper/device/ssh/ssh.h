#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/remote/transport.h"
#include "support/private_folder.h"

namespace cppbench::device {

/// The destination that CTest has allocated, else the first. With no destinations, the id of CTest's resource
/// is one. Fails with the remedy if there is none.
std::string choose_destination(
    const std::vector<std::string>& destinations,
    const std::optional<std::string>& allocation = environment_variable("CTEST_RESOURCE_GROUP_0_SSH"));

/// A command line that has `sh` run the script, and that every login shell reads alike, csh and fish too.
std::string for_any_login_shell(const std::string& script);

/// The user's own ssh, aimed at one destination. The shell's command opens the connection, and the others
/// are further sessions in it.
class Ssh : public Transport {
 public:
  /// `program` is a line of shell, as GIT_SSH_COMMAND is.
  Ssh(std::string program, std::string destination);

  std::string name() const override { return destination_; }
  Command shell_command() const override;
  Command script_command(const std::string& script) const override;
  Command push_command(const fs::path& from, const fs::path& to) const override;
  Command pull_command(Entry entry, const fs::path& from, const fs::path& to) const override;
  std::string explain(const Silence& silence) const override;

  /// A `program` with which another Ssh shares the connection of this one's shell.
  std::string sharing_program() const;

 private:
  std::vector<std::string> words(const std::vector<std::string>& options) const;
  /// A line of shell that runs the script there. Its output starts with whatever the login prints.
  std::string session(const std::string& script) const;
  /// Hands what the script prints, and nothing else, to a line of shell here.
  Command read_from(const std::string& script, const std::string& reader) const;

  std::string program_;
  std::string destination_;
  std::optional<PrivateFolder> sockets_;  // none where the user has a connection open, which serves us too
};

}  // namespace cppbench::device
