#include "device/android/facts.h"

#include <algorithm>
#include <cstdlib>
#include <map>

#include "support/error.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

bool is_among(const std::string& word, const std::vector<std::string>& words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

/// Reads the lines of `getprop`, each "[name]: [value]".
std::map<std::string, std::string> parse_properties(const std::string& text) {
  std::map<std::string, std::string> properties;
  for (const std::string& line : split(text, '\n')) {
    const std::size_t middle = line.find("]: [");
    if (line.starts_with('[') && line.ends_with(']') && middle != std::string::npos)
      properties[line.substr(1, middle - 1)] = line.substr(middle + 4, line.size() - middle - 5);
  }
  return properties;
}

void check_processor_fits(const AndroidFacts& facts, const std::string& processor) {
  const auto runs_it = [&](const std::string& abi) {
    const std::string architecture = architecture_of(abi);
    if (architecture == "x86") return processor == "x86" || processor.ends_with("86");
    if (architecture == "arm") return processor.starts_with("arm") && processor != "arm64";
    return processor == architecture || (processor == "arm64" && architecture == "aarch64");
  };
  if (processor.empty() || std::any_of(facts.abis.begin(), facts.abis.end(), runs_it)) return;
  fail(
      "this build is for {}, and {} runs only the ABIs {}. Configure another build tree with the NDK's "
      "toolchain "
      "file; `cppbench bench --adb` does so in a new one.",
      processor, facts.model, join(facts.abis, ", "));
}

}  // namespace

AndroidFacts read_android_facts(Shell& shell) {
  auto properties = parse_properties(shell.run("getprop", "read the system properties"));
  const std::string& abis = properties["ro.product.cpu.abilist"];
  AndroidFacts facts{
      .model = properties["ro.product.model"],
      .release = properties["ro.build.version.release"],
      .api_level = parse_number<int>(properties["ro.build.version.sdk"]).value_or(0),
      .abis = split(abis.empty() ? properties["ro.product.cpu.abi"] : abis, ','),
      .processor = std::string(trim(properties["ro.soc.manufacturer"] + ' ' + properties["ro.soc.model"])),
      .system_build = properties["ro.build.fingerprint"],
      .is_emulator = properties["ro.kernel.qemu"] == "1" || properties["ro.boot.qemu"] == "1"};
  if (facts.abis.empty() || facts.api_level == 0)
    fail("{} names no ABI or API level. If it is still starting, wait and run again.",
         shell.transport().name());
  if (facts.model.empty()) facts.model = shell.transport().name();
  return facts;
}

std::string architecture_of(const std::string& abi) {
  if (abi == "arm64-v8a") return "aarch64";
  return abi.starts_with("armeabi") ? "arm" : abi;
}

void check_fit(const AndroidFacts& facts, const project::Toolchain& toolchain) {
  if (!toolchain.android) return check_processor_fits(facts, toolchain.processor);
  // Older NDKs spell one ABI "armeabi-v7a with NEON".
  const std::string abi = toolchain.android->abi.substr(0, toolchain.android->abi.find(' '));
  if (!abi.empty() && !is_among(abi, facts.abis)) {
    fail(
        "this build is for the ABI {}, and {} runs only {}. Configure a new build tree with "
        "-DANDROID_ABI={}.",
        abi, facts.model, join(facts.abis, ", "), facts.abis.front());
  }
  if (toolchain.android->api_level > facts.api_level) {
    fail(
        "this build needs API level {}, and {} has {} (Android {}). Configure a new build tree with "
        "-DANDROID_PLATFORM=android-{}.",
        toolchain.android->api_level, facts.model, facts.api_level, facts.release, facts.api_level);
  }
}

ThermalReport parse_thermal_report(const std::string& text) {
  constexpr std::string_view kStatus = "Thermal Status:";
  constexpr std::string_view kReading = "Temperature{mValue=";
  ThermalReport report;
  bool current = false;  // an earlier section holds cached readings, which may be hours old
  for (const std::string& whole_line : split(text, '\n')) {
    const std::string line(trim(whole_line));
    if (line.starts_with(kStatus))
      report.status = parse_number<int>(trim(std::string_view(line).substr(kStatus.size()))).value_or(0);
    if (line.ends_with(':')) current = line.starts_with("Current temperatures");
    if (!current || !line.starts_with(kReading) || line.find("mType=0,") == std::string::npos) continue;
    const double celsius = std::strtod(line.c_str() + kReading.size(), nullptr);
    if (celsius > 0 && celsius < 150)
      report.processor_celsius = std::max(report.processor_celsius.value_or(celsius), celsius);
  }
  return report;
}

}  // namespace cppbench::device
