#include "device/android/adb.h"

#include "device/android/ndk.h"
#include "support/error.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

constexpr std::string_view kTerminalMarker = "cppbench-got-a-terminal";

std::string serials_of(const std::vector<ListedDevice>& devices) {
  std::vector<std::string> names;
  names.reserve(devices.size());
  for (const ListedDevice& device : devices)
    names.push_back(device.state == "device" ? device.serial : device.serial + " (" + device.state + ")");
  return names.empty() ? "none" : join(names, ", ");
}

ListedDevice allocated_device(const std::vector<ListedDevice>& devices, const std::string& resource) {
  for (const ListedDevice& device : devices)
    if (resource_id(device.serial) == allocated_id(resource)) return device;
  fail(
      "CTest allocated the device `{}`, which is not connected (connected: {}). Write the resource file "
      "again "
      "with `cppbench devices --resource-spec-file FILE`.",
      resource, serials_of(devices));
}

ListedDevice named_device(const std::vector<ListedDevice>& devices, const std::string& serial) {
  for (const ListedDevice& device : devices)
    if (device.serial == serial) return device;
  fail(
      "ANDROID_SERIAL names {}, which is not connected (connected: {}). Connect it, or change "
      "ANDROID_SERIAL.",
      serial, serials_of(devices));
}

ListedDevice only_device(const std::vector<ListedDevice>& devices) {
  if (devices.empty()) fail("no Android device is connected. {}", kHowToConnect);
  if (devices.size() > 1) {
    fail(
        "several Android devices are connected: {}. Choose one with ANDROID_SERIAL={}, or let CTest spread "
        "the "
        "benchmarks over them: see `cppbench devices --help`.",
        serials_of(devices), shell_quote(devices.front().serial));
  }
  return devices.front();
}

}  // namespace

fs::path find_adb(const std::optional<std::string>& setting) {
  if (setting) {
    if (!fs::is_regular_file(*setting)) fail("CPPBENCH_ADB names {}, which is no program.", *setting);
    return fs::absolute(*setting);
  }
  if (const auto found = find_on_path("adb")) return *found;
  for (const fs::path& sdk : sdk_folders())
    if (fs::exists(sdk / "platform-tools/adb")) return sdk / "platform-tools/adb";
  fail(
      "adb was not found. Install it (`sudo apt-get install adb`, or the SDK's platform-tools), or name it "
      "in "
      "CPPBENCH_ADB.");
}

std::vector<ListedDevice> parse_device_list(const std::string& text) {
  std::vector<ListedDevice> devices;
  for (const std::string_view line : split(text, '\n')) {
    // The heading and the server's start-up messages have no tab.
    const std::size_t tab = line.find('\t');
    if (tab == std::string_view::npos) continue;
    const std::string_view state = line.substr(tab + 1);
    // "no permissions" is followed by an explanation.
    devices.push_back(
        {std::string(line.substr(0, tab)), std::string(trim(state.substr(0, state.find_first_of("(;"))))});
  }
  return devices;
}

std::vector<ListedDevice> list_devices(const fs::path& adb) {
  return parse_device_list(run_or_fail({.arguments = {adb, "devices"}}, "list the Android devices"));
}

std::optional<std::string> remedy_for(const ListedDevice& device) {
  if (device.state == "device") return std::nullopt;
  if (device.state == "unauthorized") return "Unlock it and accept the \"Allow USB debugging\" prompt.";
  if (device.state == "offline") return "Plug it in again, or run `adb reconnect offline`.";
  if (device.state == "authorizing" || device.state == "connecting") return "Wait a moment, and try again.";
  if (device.state == "no permissions")
    return "Install the udev rules (android-sdk-platform-tools-common) and join the group plugdev.";
  return "Start Android on it, and connect it again.";
}

DeviceWish DeviceWish::from_environment() {
  return {environment_variable("CTEST_RESOURCE_GROUP_0_ANDROID"), environment_variable("ANDROID_SERIAL")};
}

ListedDevice choose_device(const std::vector<ListedDevice>& devices, const DeviceWish& wish) {
  ListedDevice device = wish.resource ? allocated_device(devices, *wish.resource)
                        : wish.serial ? named_device(devices, *wish.serial)
                                      : only_device(devices);
  if (const auto remedy = remedy_for(device))
    fail("the Android device {} is not ready ({}). {}", device.serial, device.state, *remedy);
  return device;
}

Adb Adb::choose(const fs::path& program) {
  return {program, choose_device(list_devices(program), DeviceWish::from_environment()).serial};
}

Command Adb::shell_command() const {
  return script_command(fmt::format("[ -t 0 ] || exec sh; echo; echo {}", kTerminalMarker));
}

Command Adb::push_command(const fs::path& from, const fs::path& to) const {
  return command({"push", from / ".", to});
}

Command Adb::pull_command(Entry entry, const fs::path& from, const fs::path& to) const {
  return command({"pull", entry == Entry::folder ? from / "." : from, to});
}

std::string Adb::explain(const Silence& silence) const {
  if (silence.output.find(std::string(kTerminalMarker) + '\n') != std::string::npos) {
    return fmt::format(
        "the adb of {} passes no raw bytes. Use a device with Android 7 or later, and a current adb.",
        serial_);
  }
  const std::string_view words = trim(silence.errors);
  return fmt::format(
      "the Android device {} {}{}. Check its cable or network and `cppbench devices`, and run again.",
      serial_, silence.has_ended ? "was disconnected" : "stopped answering",
      words.empty() ? "" : " (" + std::string(trim(last_lines(words, 1))) + ")");
}

Command Adb::command(const std::vector<std::string>& arguments) const {
  Command command{.arguments = {program_, "-s", serial_}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

}  // namespace cppbench::device
