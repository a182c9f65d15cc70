#pragma once

#include "device/device.h"
#include "device/hardware.h"
#include "support/private_folder.h"

namespace cppbench::device {

/// This machine. Programs run where they were built, and read their files where those are.
class LocalDevice : public Device {
 public:
  /// `cores` is empty for any.
  LocalDevice(fs::path scratch, const std::vector<int>& cores);

  Machine describe() override;
  bool is_remote() const override { return false; }
  Launch place(const project::Variant& variant, const project::Benchmark& benchmark) override;
  Command agent_command() override;
  std::vector<int> processes_named(const std::string& name) override;
  fs::path scratch() override;
  fs::path fetch(const fs::path& device_folder) override { return device_folder; }
  std::optional<fs::path> host_copy(const std::string& device_path, const std::string& build_id) override;

 private:
  fs::path scratch_path_;
  std::optional<PrivateFolder> scratch_;  // made on first use, when the build tree's lock is held
  std::vector<int> cores_;
  Readings before_;
};

}  // namespace cppbench::device
