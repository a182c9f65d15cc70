#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "device/machine.h"
#include "device/remote/shell.h"
#include "project/variant.h"
#include "support/private_folder.h"

namespace cppbench::device {

/// The sole use of another machine. The lock, the scratch folder and whatever must be restored belong to a
/// shell there, which lets go of them when it ends: after a kill or a pulled cable too.
class Connection {
 public:
  virtual ~Connection() = default;

  Shell& shell() { return shell_; }
  const Transport& transport() const { return shell_.transport(); }

  /// All that we put on the machine is under this folder.
  const fs::path& root() const { return root_; }
  fs::path scratch() const { return root_ / "scratch"; }
  const fs::path& host_scratch() const { return host_scratch_->path(); }

  /// Fails with the remedy if the machine has gone.
  void check();

  /// Runs one of the transport's commands that copy. Fails with "cannot <purpose>" and its words.
  void transfer(const Command& command, std::string_view purpose);

  std::vector<int> processes_named(const std::string& name);
  /// The program that this name starts there.
  std::optional<fs::path> find_command(const std::string& name);

  /// The host command whose stdin and stdout reach the agent, which lies at this path there. Fails with the
  /// remedy if it turns out that the machine cannot run the toolchain's programs.
  virtual Command agent_command(const fs::path& agent, const project::Toolchain& toolchain) = 0;

  /// Adds what the system says of itself to a description that has the hardware.
  virtual void describe(const project::Toolchain& toolchain, Machine& machine) = 0;

  /// A text that changes whenever this file of the system does; empty if there is none.
  virtual std::string system_version_of(const std::string& /*path*/) const { return {}; }

 protected:
  explicit Connection(std::unique_ptr<Transport> transport) : shell_(std::move(transport)) {}

  /// Waits for whoever else has locked the folder `lock`. `host_scratch` is created, and removed afterwards.
  void occupy(const fs::path& root, const fs::path& lock, const fs::path& host_scratch);

  /// Has the shell run the script when it ends. Later ones run first.
  void run_at_exit(const std::string& script);

 private:
  void wait_for_lock(const fs::path& lock);

  Shell shell_;
  fs::path root_;
  std::optional<PrivateFolder> host_scratch_;  // ours only while the lock is
};

}  // namespace cppbench::device
