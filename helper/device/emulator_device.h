#pragma once

#include "device/local_device.h"

namespace cppbench::device {

/// This machine, with CMAKE_CROSSCOMPILING_EMULATOR before each program. The agent is the host's, so that
/// only the program is emulated.
class EmulatorDevice : public LocalDevice {
 public:
  EmulatorDevice(fs::path scratch, const std::vector<int>& cores, project::Toolchain toolchain);

  Machine describe() override;
  Launch place(const project::Variant& variant, const project::Benchmark& benchmark) override;
  std::optional<fs::path> host_copy(const std::string& device_path, const std::string& build_id) override;

 private:
  project::Toolchain toolchain_;
  std::vector<fs::path> roots_;  // where the emulator may look for the target's libraries, in order
};

}  // namespace cppbench::device
