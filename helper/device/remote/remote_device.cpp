#include "device/remote/remote_device.h"

#include <sys/utsname.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "device/remote/library_cache.h"
#include "device/remote/placement.h"
#include "device/remote/remote_hardware.h"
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

RemoteDevice::RemoteDevice(std::unique_ptr<Connection> connection, Setup setup)
    : connection_(std::move(connection)),
      setup_(std::move(setup)),
      digests_(setup_.digests.value_or(connection_->host_scratch() / "digests")),
      cores_(usable_cores(setup_.cores, read_available_cores(connection_->shell()))),
      library_path_(connection_->shell().run(R"(printf %s "$LD_LIBRARY_PATH")", "read LD_LIBRARY_PATH")) {}

void RemoteDevice::remove_stale_folders(const std::vector<std::string>& benchmarks) {
  std::vector<std::string> kept;
  kept.reserve(benchmarks.size());
  for (const std::string& name : benchmarks) kept.push_back(shell_quote("./" + name));
  const std::string script = fmt::format(
      R"((set -e; mkdir -p {0}; cd {0}; touch .
          for name in ./*; do case $name in {1}) ;; *) rm -rf "$name" ;; esac; done
          find {2} -mindepth 1 -maxdepth 1 -mtime +{3} | while read -r old; do rm -rf "$old"; done))",
      shell_quote(folder().string()), join(kept, "|"), shell_quote(connection_->root().string()),
      kDaysUntilStale);
  connection_->shell().run(script, "remove stale files");
}

Machine RemoteDevice::describe() {
  Shell& shell = connection_->shell();
  Machine machine;
  describe_hardware(cores_, before_, read_sensors(shell), machine);
  machine.cpu = processor_name(shell.try_run("cat /proc/cpuinfo").output);
  connection_->describe(setup_.toolchain, machine);
  return machine;
}

Launch RemoteDevice::place(const project::Variant& variant, const project::Benchmark& benchmark) {
  const auto& android = setup_.toolchain.android;
  Placement placement = plan_placement(variant, android ? android->shared_stl : std::nullopt,
                                       folder() / benchmark.name, library_path_);
  placement.launch.cores = benchmark.cores;
  // All variants read one copy of the data. A later one can only add to it.
  const Tree earlier = synced_[placement.data_folder];
  placement.data.files.insert(earlier.files.begin(), earlier.files.end());
  placement.data.folders.insert(earlier.folders.begin(), earlier.folders.end());
  if (placement.data != earlier) sync(placement.data, placement.data_folder);
  sync(placement.code, placement.code_folder);
  check_commands(placement.launch.invocation);
  if (variant.kind == project::VariantKind::timed) {
    timed_code_[variant.side] = placement.code_folder;
    before_ = read_sensors(connection_->shell());
  }
  return std::move(placement.launch);
}

std::vector<StandIn> RemoteDevice::place_stand_ins(project::Side side, std::vector<StandIn> on_host) {
  const fs::path& code_folder = timed_code_.at(side);
  const fs::path device_folder = code_folder.string() + "-stand-ins";
  const auto& code = synced_.at(code_folder).files;
  Tree tree{.is_code = true};
  for (StandIn& stand_in : on_host) {
    const auto placed = std::ranges::find_if(code, [&](auto& file) { return file.second == stand_in.place; });
    if (placed == code.end()) fail("{} is not on the device", stand_in.place.string());
    const std::string name = fmt::format("{}-{}", tree.files.size(), stand_in.place.filename().string());
    tree.files[name] = stand_in.file;
    stand_in = {code_folder / placed->first, device_folder / name};
  }
  sync(tree, device_folder);
  return on_host;
}

std::vector<fs::path> RemoteDevice::files_made_by_runs() {
  std::vector<fs::path> made;
  for (const auto& [device_folder, tree] : synced_) {
    // Each side has a folder of its own for its code.
    if (!tree.is_code)
      std::ranges::move(find_strays(*connection_, tree, device_folder), std::back_inserter(made));
  }
  return made;
}

Command RemoteDevice::agent_command() {
  const fs::path agent = folder() / ".agent" / "cppbench-agent";
  sync({.files = {{agent.filename(), setup_.agent()}}, .is_code = true}, agent.parent_path());
  return connection_->agent_command(agent, setup_.toolchain);
}

fs::path RemoteDevice::fetch(const fs::path& device_folder) {
  fs::path fetched = connection_->host_scratch() / "fetched";
  fs::remove_all(fetched);
  fs::create_directory(fetched);
  fs::permissions(fetched, fs::perms::owner_all);  // raw stacks hold the environment
  connection_->transfer(connection_->transport().pull_command(Entry::folder, device_folder, fetched),
                        "pull the recording");
  return fetched;
}

std::optional<fs::path> RemoteDevice::host_copy(const std::string& device_path, const std::string& build_id) {
  const fs::path path = fs::path(device_path).lexically_normal();
  for (const auto& [device_folder, tree] : synced_) {
    fs::path name = path.lexically_relative(device_folder);
    if (const auto link = tree.links.find(name); link != tree.links.end())
      name.replace_filename(link->second);
    if (const auto file = tree.files.find(name); file != tree.files.end()) return file->second;
  }
  return cached_library(*connection_, device_path, build_id);
}

void RemoteDevice::sync(const Tree& tree, const fs::path& device_folder) {
  sync_tree(*connection_, tree, device_folder, setup_.toolchain.strip, digests_);
  synced_[device_folder] = tree;
}

void RemoteDevice::check_commands(const project::Invocation& invocation) {
  const bool has_own_path =
      std::ranges::any_of(invocation.environment, [](auto& entry) { return entry.starts_with("PATH="); });
  for (const auto& [keyword, words] : {std::pair{"SETUP", &invocation.setup},
                                       {"LOAD", &invocation.load},
                                       {"LAUNCHER", &invocation.launcher}}) {
    if (words->empty()) continue;
    const fs::path command = words->front();
    const bool only_agent_can_find = command.is_relative() && (command.has_parent_path() || has_own_path);
    if (only_agent_can_find || connection_->find_command(command)) continue;
    fail(
        "{} runs on the device, which has no program {}. Use the device's own commands, such as `sh -c`, "
        "`cp` and `rm`, or a target or an executable script of the project.",
        keyword, printable(command.string()));
  }
}

std::unique_ptr<Device> remote_device_for(std::unique_ptr<Connection> connection, project::Project& project,
                                          const project::Benchmark& benchmark) {
  auto device = std::make_unique<RemoteDevice>(
      std::move(connection), RemoteDevice::Setup{.folder_name = folder_name_for(project),
                                                 .agent = [&project] { return project.agent(); },
                                                 .toolchain = project.toolchain(),
                                                 .cores = benchmark.cores,
                                                 .digests = project.workspace() / "pushed-digests"});
  std::vector<std::string> names{benchmark.name};
  for (const project::Benchmark& other : project.benchmarks()) names.push_back(other.name);
  device->remove_stale_folders(names);
  return device;
}

}  // namespace cppbench::device
