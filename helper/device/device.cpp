#include "device/device.h"

#include "device/android/adb_device.h"
#include "device/emulator_device.h"
#include "support/error.h"

namespace cppbench::device {
namespace {

project::Runner runner_for(const project::Toolchain& toolchain) {
  if (toolchain.android) return project::Runner::adb;
  if (!toolchain.emulator.empty()) return project::Runner::emulator;
  if (!toolchain.cross_compiling) return project::Runner::local;
  fail(
      "this is a cross build for {}, with neither an Android device nor an emulator to run it. Set "
      "CMAKE_CROSSCOMPILING_EMULATOR, or CPPBENCH_RUNNER=local if this machine can run its programs.",
      toolchain.processor.empty() ? "another system" : toolchain.processor);
}

}  // namespace

std::unique_ptr<Device> connect(project::Project& project, const project::Benchmark& benchmark) {
  const project::Runner runner =
      benchmark.runner == project::Runner::automatic ? runner_for(project.toolchain()) : benchmark.runner;
  if (runner == project::Runner::adb) return connect_adb(project, benchmark);
  const fs::path scratch = project.workspace() / "scratch";
  if (runner == project::Runner::emulator)
    return std::make_unique<EmulatorDevice>(scratch, benchmark.cores, project.toolchain());
  return std::make_unique<LocalDevice>(scratch, benchmark.cores);
}

std::unique_ptr<Device> connect_local(const fs::path& scratch) {
  return std::make_unique<LocalDevice>(scratch, std::vector<int>{});
}

}  // namespace cppbench::device
