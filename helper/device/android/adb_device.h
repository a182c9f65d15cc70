#pragma once

#include <functional>
#include <map>

#include "device/android/sync.h"
#include "device/device.h"

namespace cppbench::device {

/// A phone, or anything else that adb reaches.
class AdbDevice : public Device {
 public:
  struct Setup {
    std::string folder_name;          // under Connection::kRoot; one for each build tree
    std::function<fs::path()> agent;  // builds it, and says where it is on the host
    project::Toolchain toolchain;
    std::vector<int> cores;  // empty: any
  };

  AdbDevice(std::unique_ptr<Connection> connection, Setup setup);

  /// Removes the files of other benchmarks than these, and those of build trees that have long been unused.
  void remove_stale_folders(const std::vector<std::string>& benchmarks);

  Machine describe() override;
  bool is_remote() const override { return true; }
  Launch place(const project::Variant& variant, const project::Benchmark& benchmark) override;
  Command agent_command() override;
  void check_connection() override { connection_->check(); }
  std::vector<int> processes_named(const std::string& name) override {
    return connection_->processes_named(name);
  }
  fs::path scratch() override { return connection_->scratch(); }
  fs::path fetch(const fs::path& device_folder) override;
  std::optional<fs::path> host_copy(const std::string& device_path, const std::string& build_id) override;

 private:
  fs::path folder() const { return fs::path(Connection::kRoot) / setup_.folder_name; }
  void sync(const Tree& tree, const fs::path& device_folder);
  void check_setup_command(const std::vector<std::string>& words);

  std::unique_ptr<Connection> connection_;
  Setup setup_;
  std::vector<int> cores_;
  Readings before_;
  std::map<fs::path, Tree> synced_;  // by device folder
};

/// The device that the environment asks for, once no other build uses it.
std::unique_ptr<Device> connect_adb(project::Project& project, const project::Benchmark& benchmark);

}  // namespace cppbench::device
