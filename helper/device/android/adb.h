#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/process.h"

namespace cppbench::device {

inline constexpr const char* kHowToConnect =
    "Plug one in and turn on USB debugging in its developer options, start an emulator, or run `adb connect "
    "HOST:PORT`.";

/// One line of `adb devices`.
struct ListedDevice {
  std::string serial;
  std::string state;  // "device" when it is ready
};

/// CPPBENCH_ADB, else the adb on PATH, else the SDK's. Fails with the remedy.
fs::path find_adb(const std::optional<std::string>& setting = environment_variable("CPPBENCH_ADB"));

std::vector<ListedDevice> parse_device_list(const std::string& text);
std::vector<ListedDevice> list_devices(const fs::path& adb);

/// What makes a device in this state usable; nothing if it is ready.
std::optional<std::string> remedy_for(const ListedDevice& device);

/// The serial in the letters that CTest allows in the id of a resource.
std::string resource_id(const std::string& serial);

/// Which device was asked for. CTest's allocation comes first.
struct DeviceWish {
  std::optional<std::string> resource;  // "id:emulator_5554,slots:1"
  std::optional<std::string> serial;

  static DeviceWish from_environment();
};

/// The device that was asked for, else the only one. Fails with the remedy unless it is ready.
ListedDevice choose_device(const std::vector<ListedDevice>& devices, const DeviceWish& wish);

/// adb, aimed at one device.
struct Adb {
  fs::path program;
  std::string serial;

  /// Aimed at the device that the environment asks for.
  static Adb choose(const fs::path& program);

  Command command(const std::vector<std::string>& arguments) const;
};

}  // namespace cppbench::device
