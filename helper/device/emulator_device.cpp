#include "device/emulator_device.h"

#include <unistd.h>

#include <algorithm>

#include "project/binary_facts.h"
#include "support/error.h"
#include "support/warnings/machine.h"

namespace cppbench::device {
namespace {

std::vector<fs::path> library_roots(const project::Toolchain& toolchain) {
  std::vector<fs::path> roots;
  const std::vector<std::string>& words = toolchain.emulator;
  const auto option = std::find(words.begin(), words.end() - 1, "-L");
  if (option != words.end() - 1) roots.emplace_back(*(option + 1));
  if (const auto prefix = environment_variable("QEMU_LD_PREFIX")) roots.emplace_back(*prefix);
  if (toolchain.sysroot) roots.push_back(*toolchain.sysroot);
  roots.emplace_back("/");
  return roots;
}

}  // namespace

EmulatorDevice::EmulatorDevice(fs::path scratch, const std::vector<int>& cores, project::Toolchain toolchain)
    : LocalDevice(std::move(scratch), cores), toolchain_(std::move(toolchain)) {
  if (toolchain_.emulator.empty()) {
    fail(
        "the runner is `emulator`, but this build has none. Set CMAKE_CROSSCOMPILING_EMULATOR, such as to "
        "\"qemu-aarch64;-L;/usr/aarch64-linux-gnu\".");
  }
  std::string& program = toolchain_.emulator.front();
  const std::optional<fs::path> found =
      program.find('/') == std::string::npos ? find_on_path(program) : fs::absolute(program);
  if (!found || access(found->c_str(), X_OK) != 0)
    fail("the emulator {} was not found. Install it, or correct CMAKE_CROSSCOMPILING_EMULATOR.", program);
  program = found->string();
  roots_ = library_roots(toolchain_);
}

Machine EmulatorDevice::describe() {
  Machine machine = LocalDevice::describe();
  machine.runner = "emulator";
  machine.emulated = true;
  if (!toolchain_.processor.empty()) machine.architecture = toolchain_.processor;
  machine.warnings.push_back(warnings::kEmulated(fs::path(toolchain_.emulator.front()).filename().string()));
  return machine;
}

Launch EmulatorDevice::place(const project::Variant& variant, const project::Benchmark& benchmark) {
  Launch launch = LocalDevice::place(variant, benchmark);
  launch.emulator = toolchain_.emulator;
  return launch;
}

std::optional<fs::path> EmulatorDevice::host_copy(const std::string& device_path,
                                                  const std::string& build_id) {
  for (const fs::path& root : roots_) {
    auto copy = LocalDevice::host_copy(root / fs::path(device_path).relative_path(), build_id);
    if (copy && (build_id.empty() || project::read_binary_facts(*copy).identity == build_id)) return copy;
  }
  return std::nullopt;
}

}  // namespace cppbench::device
