#include "device/device.h"

#include "device/android/android_connection.h"
#include "device/emulator_device.h"
#include "device/remote/remote_device.h"
#include "device/ssh/ssh.h"
#include "device/ssh/ssh_connection.h"
#include "support/error.h"

namespace cppbench::device {
namespace {

fs::path host_scratch_for(const Transport& transport, const project::Project& project) {
  return project.workspace() / ("scratch-" + resource_id(transport.name()));
}

std::unique_ptr<Connection> connect_adb(const project::Project& project, const project::AndroidPlan& plan) {
  const Adb adb = Adb::choose(find_adb(plan.adb));
  auto connection = std::make_unique<AndroidConnection>(adb, host_scratch_for(adb, project));
  if (plan.allow_perf) connection->set_property_meanwhile("security.perf_harden", "0");
  check_fit(connection->facts(), project.toolchain());
  return connection;
}

std::unique_ptr<Connection> connect_ssh(const project::Project& project, const project::SshPlan& plan) {
  auto ssh = std::make_unique<Ssh>(plan.command, choose_destination(plan.destinations));
  const fs::path host_scratch = host_scratch_for(*ssh, project);
  return std::make_unique<SshConnection>(std::move(ssh), host_scratch);
}

}  // namespace

project::Runner runner_for(const project::Benchmark& benchmark, const project::Toolchain& toolchain) {
  if (benchmark.runner != project::Runner::automatic) return benchmark.runner;
  if (!benchmark.ssh.destinations.empty()) return project::Runner::ssh;
  if (toolchain.android) return project::Runner::adb;
  if (!toolchain.emulator.empty()) return project::Runner::emulator;
  if (!toolchain.cross_compiling) return project::Runner::local;
  fail(
      "this is a cross build for {}, with neither a device nor an emulator to run it. Set CPPBENCH_SSH to a "
      "machine that can, or CMAKE_CROSSCOMPILING_EMULATOR, or CPPBENCH_RUNNER=local if this machine can run "
      "its programs.",
      toolchain.processor.empty() ? "another system" : toolchain.processor);
}

std::unique_ptr<Device> connect(project::Project& project, const project::Benchmark& benchmark) {
  const project::Runner runner = runner_for(benchmark, project.toolchain());
  if (runner == project::Runner::adb)
    return remote_device_for(connect_adb(project, benchmark.android), project, benchmark);
  if (runner == project::Runner::ssh)
    return remote_device_for(connect_ssh(project, benchmark.ssh), project, benchmark);
  const fs::path scratch = project.workspace() / "scratch";
  if (runner == project::Runner::emulator)
    return std::make_unique<EmulatorDevice>(scratch, benchmark.cores, project.toolchain());
  return std::make_unique<LocalDevice>(scratch, benchmark.cores);
}

std::unique_ptr<Device> connect_local(const fs::path& scratch) {
  return std::make_unique<LocalDevice>(scratch, std::vector<int>{});
}

}  // namespace cppbench::device
