#include <algorithm>
#include <map>
#include <memory>

#include "cli/commands.h"
#include "device/android/adb.h"
#include "device/android/facts.h"
#include "device/ssh/ssh.h"
#include "device/ssh/ssh_connection.h"
#include "project/settings_table.h"
#include "support/console.h"
#include "support/error.h"
#include "support/json.h"
#include "support/text.h"

namespace cppbench::cli {
namespace {

struct DevicesOptions {
  std::string spec_file;
  std::map<std::string_view, std::string> settings;  // the values of their flags, by name
};

struct DeviceLine {
  std::string name;
  std::string summary;  // what it is, or else why it is not ready
  bool is_ready = false;
};

/// A failure becomes the line, so that the other devices are still listed.
template <typename Ask>
DeviceLine line_for(const std::string& name, const Ask& ask) {
  try {
    return {name, ask(), true};
  } catch (const Error& error) {
    return {name, replaced(error.what(), "\n", " ")};
  }
}

std::vector<DeviceLine> android_lines() {
  const fs::path adb = device::find_adb();
  std::vector<DeviceLine> lines;
  for (const device::ListedDevice& listed : device::list_devices(adb)) {
    lines.push_back(line_for(listed.serial, [&] {
      if (const auto remedy = device::remedy_for(listed)) fail("{}. {}", listed.state, *remedy);
      device::Shell shell(std::make_unique<device::Adb>(adb, listed.serial));
      const device::AndroidFacts facts = device::read_android_facts(shell);
      return fmt::format("{}, Android {} (API {}), {}", facts.model, facts.release, facts.api_level,
                         join(facts.abis, " "));
    }));
  }
  return lines;
}

std::vector<DeviceLine> ssh_lines(const project::SshPlan& plan) {
  std::vector<DeviceLine> lines;
  lines.reserve(plan.destinations.size());
  for (const std::string& destination : plan.destinations) {
    lines.push_back(line_for(destination, [&] {
      device::Shell shell(std::make_unique<device::Ssh>(plan.command, destination));
      const device::SystemFacts facts = device::read_system_facts(shell);
      return fmt::format("{}, {} {}, {}", facts.name, facts.kernel, facts.release, facts.architecture);
    }));
  }
  return lines;
}

void print_devices(const std::vector<DeviceLine>& lines) {
  if (lines.empty())
    console::print(fmt::format("No Android device is connected. {}\n", device::kHowToConnect));
  std::size_t width = 0;
  for (const DeviceLine& line : lines) width = std::max(width, line.name.size());
  for (const DeviceLine& line : lines)
    console::print(fmt::format("{:{}}  {}\n", printable(line.name), width, printable(line.summary)));
}

/// The format is CTest's.
void write_resource_spec(const char* type, const std::vector<DeviceLine>& lines, const fs::path& file) {
  Json ready = Json::array();
  std::map<std::string, std::string> names;  // by id
  for (const DeviceLine& line : lines) {
    const std::string id = device::resource_id(line.name);
    if (const auto [known, is_new] = names.emplace(id, line.name); !is_new)
      fail("CTest cannot tell {} from {}: both have the id {}.", printable(known->second),
           printable(line.name), id);
    if (line.is_ready) ready.push_back({{"id", id}, {"slots", 1}});
  }
  if (ready.empty()) fail("{} was not written, because no device is ready.", file.string());
  const Json spec{{"version", {{"major", 1}, {"minor", 0}}}, {"local", Json::array({{{type, ready}}})}};
  write_file(file, dump_json(spec));
}

project::SshPlan ssh_plan_of(const DevicesOptions& options) {
  project::Benchmark benchmark;
  for (const auto& [name, flag] : options.settings) {
    const project::Setting& setting = project::setting_named(name);
    if (!flag.empty()) {
      setting.apply({flag, setting.flag()}, benchmark);
    } else if (const auto text = environment_variable(setting.variable())) {
      setting.apply({*text, "the environment variable " + setting.variable()}, benchmark);
    }
  }
  return benchmark.ssh;
}

}  // namespace

void add_devices_command(CLI::App& app) {
  CLI::App* command =
      app.add_subcommand("devices", "List the Android devices that adb reaches, or try machines through ssh");
  const auto options = std::make_shared<DevicesOptions>();
  command
      ->add_option("--resource-spec-file", options->spec_file,
                   "Write the ready devices as resources for CTest")
      ->type_name("FILE");
  command->add_option("--ssh", options->settings["SSH"], "These machines, in place of Android devices")
      ->type_name("HOST,...");
  const project::Setting& program = project::setting_named("SSH_COMMAND");
  command->add_option(program.flag(), options->settings[program.name], std::string(program.help));
  command->footer(
      "ANDROID_SERIAL or CPPBENCH_SSH chooses one device. To spread the benchmarks over all of them:\n"
      "  cppbench devices --resource-spec-file devices.json\n"
      "  ctest --test-dir build -L bench -j 8 --resource-spec-file \"$PWD/devices.json\"");
  command->callback([options] {
    const project::SshPlan ssh = ssh_plan_of(*options);
    const bool is_ssh = !ssh.destinations.empty();
    const std::vector<DeviceLine> lines = is_ssh ? ssh_lines(ssh) : android_lines();
    print_devices(lines);
    if (!options->spec_file.empty())
      write_resource_spec(is_ssh ? "ssh" : "android", lines, options->spec_file);
  });
}

}  // namespace cppbench::cli
