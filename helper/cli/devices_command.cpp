#include <algorithm>
#include <memory>

#include "cli/commands.h"
#include "device/android/facts.h"
#include "support/console.h"
#include "support/error.h"
#include "support/json.h"
#include "support/text.h"

namespace cppbench::cli {
namespace {

std::string device_summary(const fs::path& adb, const device::ListedDevice& listed) {
  if (const auto remedy = device::remedy_for(listed)) return fmt::format("{}. {}", listed.state, *remedy);
  try {
    device::Shell shell({adb, listed.serial});
    const device::AndroidFacts facts = device::read_android_facts(shell);
    return fmt::format("{}, Android {} (API {}), {}", facts.model, facts.release, facts.api_level,
                       join(facts.abis, " "));
  } catch (const Error& error) {
    return error.what();  // the other devices are still listed
  }
}

void print_devices(const fs::path& adb, const std::vector<device::ListedDevice>& devices) {
  if (devices.empty())
    console::print(fmt::format("No Android device is connected. {}\n", device::kHowToConnect));
  std::size_t width = 0;
  for (const device::ListedDevice& listed : devices) width = std::max(width, listed.serial.size());
  for (const device::ListedDevice& listed : devices) {
    console::print(
        fmt::format("{:{}}  {}\n", printable(listed.serial), width, printable(device_summary(adb, listed))));
  }
}

/// The format is CTest's.
void write_resource_spec(const std::vector<device::ListedDevice>& devices, const fs::path& file) {
  Json ready = Json::array();
  for (const device::ListedDevice& listed : devices)
    if (!device::remedy_for(listed))
      ready.push_back({{"id", device::resource_id(listed.serial)}, {"slots", 1}});
  if (ready.empty()) fail("{} was not written, because no device is ready.", file.string());
  const Json spec{{"version", {{"major", 1}, {"minor", 0}}}, {"local", Json::array({{{"android", ready}}})}};
  write_file(file, dump_json(spec));
}

}  // namespace

void add_devices_command(CLI::App& app) {
  CLI::App* command = app.add_subcommand("devices", "List the Android devices that adb reaches");
  const auto spec_file = std::make_shared<std::string>();
  command->add_option("--resource-spec-file", *spec_file, "Write the ready devices as resources for CTest")
      ->type_name("FILE");
  command->footer(
      "ANDROID_SERIAL chooses one device. To spread the benchmarks over all of them:\n"
      "  cppbench devices --resource-spec-file devices.json\n"
      "  ctest --test-dir build -L bench -j 8 --resource-spec-file \"$PWD/devices.json\"");
  command->callback([spec_file] {
    const fs::path adb = device::find_adb();
    const std::vector<device::ListedDevice> devices = device::list_devices(adb);
    print_devices(adb, devices);
    if (!spec_file->empty()) write_resource_spec(devices, *spec_file);
  });
}

}  // namespace cppbench::cli
