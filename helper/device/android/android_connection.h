#pragma once

#include <string>

#include "device/android/adb.h"
#include "device/android/facts.h"
#include "device/remote/connection.h"

namespace cppbench::device {

/// The sole use of one Android device.
class AndroidConnection : public Connection {
 public:
  /// Waits for whoever else has the device. `host_scratch` is created, and removed afterwards.
  AndroidConnection(const Adb& adb, const fs::path& host_scratch);

  const Adb& adb() const { return adb_; }
  const AndroidFacts& facts() const { return facts_; }

  /// The property gets its present value back when the connection ends.
  void preserve_property(const std::string& name);
  void set_property_meanwhile(const std::string& name, const std::string& value);

  Command agent_command(const fs::path& agent, const project::Toolchain& toolchain) override;
  void describe(const project::Toolchain& toolchain, Machine& machine) override;
  std::string system_version_of(const std::string& path) const override;

 private:
  Adb adb_;
  AndroidFacts facts_;
};

}  // namespace cppbench::device
