#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "device/remote/transport.h"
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

/// Which device was asked for. CTest's allocation comes first.
struct DeviceWish {
  std::optional<std::string> resource;  // "id:emulator_5554,slots:1"
  std::optional<std::string> serial;

  static DeviceWish from_environment();
};

/// The device that was asked for, else the only one. Fails with the remedy unless it is ready.
ListedDevice choose_device(const std::vector<ListedDevice>& devices, const DeviceWish& wish);

/// adb, aimed at one device.
class Adb : public Transport {
 public:
  Adb(fs::path program, std::string serial) : program_(std::move(program)), serial_(std::move(serial)) {}

  /// Aimed at the device that the environment asks for.
  static Adb choose(const fs::path& program);

  std::string name() const override { return serial_; }
  Command shell_command() const override;
  Command script_command(const std::string& script) const override { return command({"shell", script}); }
  Command push_command(const fs::path& from, const fs::path& to) const override;
  Command pull_command(Entry entry, const fs::path& from, const fs::path& to) const override;
  std::string explain(const Silence& silence) const override;

  Command command(const std::vector<std::string>& arguments) const;

 private:
  fs::path program_;
  std::string serial_;
};

}  // namespace cppbench::device
