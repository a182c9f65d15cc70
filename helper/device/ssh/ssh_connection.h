#pragma once

#include <memory>
#include <optional>
#include <string>

#include "device/remote/connection.h"
#include "device/ssh/watchdog.h"

namespace cppbench::device {

/// What `uname` says of a machine.
struct SystemFacts {
  std::string kernel;  // "Linux"
  std::string name;
  std::string release;
  std::string architecture;
};

/// Fails unless the machine runs Linux, and has the commands that we need.
SystemFacts read_system_facts(Shell& shell);

/// Whether a processor of the one kind can only emulate the other. Names are those of `uname -m` and CMake.
bool is_foreign_processor(const std::string& one, const std::string& other);

/// The sole use of a Linux machine, among all of its accounts.
class SshConnection : public Connection {
 public:
  /// Waits for whoever else has the machine. `host_scratch` is created, and removed afterwards.
  SshConnection(std::unique_ptr<Transport> ssh, const fs::path& host_scratch);

  Command agent_command(const fs::path& agent, const project::Toolchain& toolchain) override;
  void describe(const project::Toolchain& toolchain, Machine& machine) override;

 private:
  fs::path agent_id_file() const { return scratch() / "agent-id"; }

  SystemFacts facts_;
  std::optional<Watchdog> watchdog_;
};

}  // namespace cppbench::device
