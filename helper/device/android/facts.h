#pragma once

#include <optional>
#include <string>
#include <vector>

#include "device/remote/shell.h"
#include "project/variant.h"

namespace cppbench::device {

/// What a device's system properties say about it.
struct AndroidFacts {
  std::string model;
  std::string release;  // "14"
  int api_level = 0;
  std::vector<std::string> abis;  // the preferred one first; never empty
  std::string processor;
  std::string system_build;  // changes with each update of the system
  bool is_emulator = false;
};

AndroidFacts read_android_facts(Shell& shell);

/// "aarch64" for "arm64-v8a", and so on.
std::string architecture_of(const std::string& abi);

/// Fails with the remedy if the device cannot run the toolchain's programs.
void check_fit(const AndroidFacts& facts, const project::Toolchain& toolchain);

/// What `dumpsys thermalservice` says. It answers on phones that hide their sensor files.
struct ThermalReport {
  int status = 0;  // above 0: throttled
  std::optional<double> processor_celsius;
};

ThermalReport parse_thermal_report(const std::string& text);

}  // namespace cppbench::device
