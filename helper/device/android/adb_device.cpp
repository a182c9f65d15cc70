#include "device/android/adb_device.h"

#include <sys/utsname.h>

#include "device/android/library_cache.h"
#include "device/android/placement.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

constexpr int kDaysUntilStale = 30;

/// Two hosts may have a build tree at the same path, and share a device.
std::string folder_name_for(const project::Project& project) {
  utsname host{};
  uname(&host);
  return fingerprint(host.nodename + project.workspace().string());
}

}  // namespace

AdbDevice::AdbDevice(std::unique_ptr<Connection> connection, Setup setup)
    : connection_(std::move(connection)), setup_(std::move(setup)) {
  check_fit(connection_->facts(), setup_.toolchain);
  cores_ = usable_cores(setup_.cores, read_available_cores(connection_->shell()));
}

void AdbDevice::remove_stale_folders(const std::vector<std::string>& benchmarks) {
  std::vector<std::string> kept;
  kept.reserve(benchmarks.size());
  for (const std::string& name : benchmarks) kept.push_back(shell_quote("./" + name));
  connection_->shell().run(
      fmt::format(R"((set -e; mkdir -p {0}; cd {0}; touch .
                      for name in ./*; do case $name in {1}) ;; *) rm -rf "$name" ;; esac; done
                      find {2} -mindepth 1 -maxdepth 1 -mtime +{3} | while read -r old; do rm -rf "$old"; done))",
                  folder().string(), join(kept, "|"), Connection::kRoot, kDaysUntilStale),
      "remove stale files");
}

Machine AdbDevice::describe() {
  Machine machine = describe_android(connection_->shell(), connection_->facts(), cores_, before_);
  // A device may run several ABIs; the report is about ours.
  if (const auto& android = setup_.toolchain.android; android && !android->abi.empty())
    machine.architecture = architecture_of(android->abi);
  return machine;
}

Launch AdbDevice::place(const project::Variant& variant, const project::Benchmark& benchmark) {
  const auto& android = setup_.toolchain.android;
  Placement placement =
      plan_placement(variant, android ? android->shared_stl : std::nullopt, folder() / benchmark.name);
  placement.launch.cores = benchmark.cores;
  // All variants read one copy of the data. A later one can only add to it.
  const Tree earlier = synced_[placement.data_folder];
  placement.data.files.insert(earlier.files.begin(), earlier.files.end());
  placement.data.folders.insert(earlier.folders.begin(), earlier.folders.end());
  if (placement.data != earlier) sync(placement.data, placement.data_folder);
  sync(placement.code, placement.code_folder);
  check_setup_command(placement.launch.invocation.setup);
  if (variant.kind == project::VariantKind::timed) before_ = read_sensors(connection_->shell());
  return std::move(placement.launch);
}

Command AdbDevice::agent_command() {
  const fs::path agent = folder() / ".agent" / "cppbench-agent";
  sync({.files = {{agent.filename(), setup_.agent()}}, .is_code = true}, agent.parent_path());
  // With exec it is the agent that adbd hangs up on when the connection ends.
  return connection_->adb().command({"shell", "exec " + shell_quote(agent.string())});
}

fs::path AdbDevice::fetch(const fs::path& device_folder) {
  fs::path fetched = connection_->host_scratch() / "fetched";
  fs::remove_all(fetched);
  fs::create_directory(fetched);
  fs::permissions(fetched, fs::perms::owner_all);  // raw stacks hold the environment
  connection_->pull(device_folder / ".", fetched);
  return fetched;
}

std::optional<fs::path> AdbDevice::host_copy(const std::string& device_path, const std::string& build_id) {
  const fs::path path = fs::path(device_path).lexically_normal();
  for (const auto& [device_folder, tree] : synced_) {
    fs::path name = path.lexically_relative(device_folder);
    if (const auto link = tree.links.find(name); link != tree.links.end())
      name.replace_filename(link->second);
    if (const auto file = tree.files.find(name); file != tree.files.end()) return file->second;
  }
  return cached_library(*connection_, device_path, build_id);
}

void AdbDevice::sync(const Tree& tree, const fs::path& device_folder) {
  sync_tree(*connection_, tree, device_folder, setup_.toolchain.strip);
  synced_[device_folder] = tree;
}

void AdbDevice::check_setup_command(const std::vector<std::string>& words) {
  if (words.empty()) return;
  const fs::path command = words.front();
  const bool is_in_working_directory = command.is_relative() && command.has_parent_path();
  if (is_in_working_directory || connection_->find_command(command)) return;
  fail(
      "SETUP runs on the device, which has no program {}. Use the device's own commands, such as `sh -c`, "
      "`cp` "
      "and `rm`, or an executable script of the project.",
      command.string());
}

std::unique_ptr<Device> connect_adb(project::Project& project, const project::Benchmark& benchmark) {
  const Adb adb = Adb::choose(find_adb(benchmark.android.adb));
  auto connection =
      std::make_unique<Connection>(adb, project.workspace() / ("scratch-" + resource_id(adb.serial)));
  if (benchmark.android.allow_perf) connection->set_property_meanwhile("security.perf_harden", "0");

  auto device = std::make_unique<AdbDevice>(std::move(connection),
                                            AdbDevice::Setup{.folder_name = folder_name_for(project),
                                                             .agent = [&project] { return project.agent(); },
                                                             .toolchain = project.toolchain(),
                                                             .cores = benchmark.cores});
  std::vector<std::string> names{benchmark.name};
  for (const project::Benchmark& other : project.benchmarks()) names.push_back(other.name);
  device->remove_stale_folders(names);
  return device;
}

}  // namespace cppbench::device
