#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "support/warning.h"

namespace cppbench::device {

struct CoreFacts {
  int number = 0;
  std::optional<std::int64_t> frequency_khz;
  std::optional<std::int64_t> max_frequency_khz;
};

/// What a report says about the machine that ran the program.
struct Machine {
  std::string runner;  // local, emulator, adb or ssh
  std::string name;    // the host's name, or the device's model
  std::string system;  // "Linux 6.1.0", "Android 14"
  std::string architecture;
  std::string cpu;
  std::vector<CoreFacts> cores;  // those that the runs may use
  std::optional<double> temperature_celsius;
  bool throttled = false;
  bool emulated = false;
  Warnings warnings;
};

}  // namespace cppbench::device
