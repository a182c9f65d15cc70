#pragma once

#include <string>
#include <vector>

#include "device/android/facts.h"
#include "device/android/shell.h"
#include "support/private_folder.h"

namespace cppbench::device {

/// The sole use of one Android device. The lock, the scratch folder and each changed property belong to a
/// shell on the device, which puts them back when it ends: after a kill or a pulled cable too.
class Connection {
 public:
  /// All that we put on a device is under this folder.
  static constexpr const char* kRoot = "/data/local/tmp/cppbench";

  /// Waits for whoever else has the device. `host_scratch` is created, and removed afterwards.
  Connection(const Adb& adb, const fs::path& host_scratch);

  Shell& shell() { return shell_; }
  const Adb& adb() const { return shell_.adb(); }
  const AndroidFacts& facts() const { return facts_; }

  fs::path scratch() const { return fs::path(kRoot) / "scratch"; }
  const fs::path& host_scratch() const { return host_scratch_->path(); }

  /// Fails with the remedy if the device has gone.
  void check();

  void push(const fs::path& from, const fs::path& to);
  void pull(const fs::path& from, const fs::path& to);

  /// The property gets its present value back when the connection ends.
  void preserve_property(const std::string& name);
  void set_property_meanwhile(const std::string& name, const std::string& value);

  std::vector<int> processes_named(const std::string& name);
  /// Where the device's shell finds a command.
  std::optional<fs::path> find_command(const std::string& name);

 private:
  void lock();
  void transfer(const std::string& verb, const fs::path& from, const fs::path& to);

  Shell shell_;
  AndroidFacts facts_;
  std::optional<PrivateFolder> host_scratch_;  // ours only while the lock is
};

}  // namespace cppbench::device
