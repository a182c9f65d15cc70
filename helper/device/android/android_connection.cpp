#include "device/android/android_connection.h"

#include <fmt/format.h>

#include <memory>

#include "device/hardware.h"
#include "support/text.h"
#include "support/warnings/machine.h"

namespace cppbench::device {

AndroidConnection::AndroidConnection(const Adb& adb, const fs::path& host_scratch)
    : Connection(std::make_unique<Adb>(adb)), adb_(adb), facts_(read_android_facts(shell())) {
  const fs::path folder = "/data/local/tmp/cppbench";
  shell().run(shell_join({"mkdir", "-p", folder}), "make a folder for CppBench");
  occupy(folder, folder, host_scratch);
}

void AndroidConnection::preserve_property(const std::string& name) {
  const std::string output = shell().run("getprop " + shell_quote(name), "read " + name);
  run_at_exit(fmt::format(R"sh([ "$(getprop {0})" = {1} ] || setprop {0} {1})sh", shell_quote(name),
                          shell_quote(trim(output))));
}

void AndroidConnection::set_property_meanwhile(const std::string& name, const std::string& value) {
  preserve_property(name);
  shell().run(shell_join({"setprop", name, value}), "set " + name);
}

Command AndroidConnection::agent_command(const fs::path& agent, const project::Toolchain& /*toolchain*/) {
  // With exec it is the agent that adbd hangs up on when the connection ends.
  return adb_.script_command("exec " + shell_quote(agent.string()));
}

void AndroidConnection::describe(const project::Toolchain& toolchain, Machine& machine) {
  machine.runner = "adb";
  machine.name = facts_.model;
  machine.system = "Android " + facts_.release;
  // A device may run several ABIs; the report is about ours.
  const bool has_abi = toolchain.android && !toolchain.android->abi.empty();
  machine.architecture = architecture_of(has_abi ? toolchain.android->abi : facts_.abis.front());
  if (!facts_.processor.empty()) machine.cpu = facts_.processor;

  const ThermalReport thermal = parse_thermal_report(shell().try_run("dumpsys thermalservice").output);
  if (thermal.processor_celsius) machine.temperature_celsius = thermal.processor_celsius;
  if (thermal.status > 0 && !machine.throttled)
    flag_throttling(fmt::format("Android's thermal status is {}", thermal.status), machine);
  machine.emulated = facts_.is_emulator;
  if (machine.emulated) machine.warnings.push_back(warnings::kAndroidEmulator());
}

std::string AndroidConnection::system_version_of(const std::string& path) const {
  return starts_with_any(path, {"/data/", "/apex/"}) ? "" : facts_.system_build;
}

}  // namespace cppbench::device
