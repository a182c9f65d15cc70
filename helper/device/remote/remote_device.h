#pragma once

#include <functional>
#include <map>
#include <memory>

#include "device/device.h"
#include "device/hardware.h"
#include "device/remote/connection.h"
#include "device/remote/sync.h"
#include "support/file_digests.h"

namespace cppbench::device {

/// A machine that shares no files with this one: a phone, a board or a server.
class RemoteDevice : public Device {
 public:
  struct Setup {
    std::string folder_name;          // under the connection's root; one for each build tree
    std::function<fs::path()> agent;  // builds it, and says where it is on the host
    project::Toolchain toolchain;
    std::vector<int> cores;           // empty: any
    std::optional<fs::path> digests;  // the file that keeps the hashes of pushed files for the next command
  };

  RemoteDevice(std::unique_ptr<Connection> connection, Setup setup);

  /// Removes the files of other benchmarks than these, and those of build trees that have long been unused.
  void remove_stale_folders(const std::vector<std::string>& benchmarks);

  Machine describe() override;
  bool is_remote() const override { return true; }
  Launch place(const project::Variant& variant, const project::Benchmark& benchmark) override;
  std::vector<StandIn> place_stand_ins(project::Side side, std::vector<StandIn> on_host) override;
  std::vector<fs::path> files_made_by_runs() override;
  Command agent_command() override;
  void check_connection() override { connection_->check(); }
  std::vector<int> processes_named(const std::string& name) override {
    return connection_->processes_named(name);
  }
  fs::path scratch() override { return connection_->scratch(); }
  fs::path fetch(const fs::path& device_folder) override;
  std::optional<fs::path> host_copy(const std::string& device_path, const std::string& build_id) override;

 private:
  fs::path folder() const { return connection_->root() / setup_.folder_name; }
  void sync(const Tree& tree, const fs::path& device_folder);
  void check_commands(const project::Invocation& invocation);

  std::unique_ptr<Connection> connection_;
  Setup setup_;
  FileDigests digests_;
  std::vector<int> cores_;
  std::string library_path_;  // that programs inherit there
  Readings before_;
  std::map<fs::path, Tree> synced_;               // by device folder
  std::map<project::Side, fs::path> timed_code_;  // the device folder of each side
};

/// The connection's machine, as a device for a benchmark of this project.
std::unique_ptr<Device> remote_device_for(std::unique_ptr<Connection> connection, project::Project& project,
                                          const project::Benchmark& benchmark);

}  // namespace cppbench::device
