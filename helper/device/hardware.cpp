#include "device/hardware.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "support/error.h"
#include "support/text.h"
#include "support/warnings/machine.h"

namespace cppbench::device {
namespace {

constexpr int kMostCores = 8192;  // the kernel's own limit

std::optional<std::int64_t> number_at(const Readings& readings, const std::string& path) {
  const auto found = readings.find(path);
  return found == readings.end() ? std::nullopt : parse_number<std::int64_t>(trim(found->second));
}

std::optional<std::int64_t> core_number(const Readings& readings, int core, std::string_view file) {
  return number_at(readings, fmt::format("/sys/devices/system/cpu/cpu{}/{}", core, file));
}

/// One file's value in each thermal zone or cooling device that belongs to the processor.
std::vector<std::int64_t> processor_sensors(const Readings& readings, std::string_view file) {
  static constexpr std::array kTypes{"cpu",  "CPU",         "Processor", "x86_pkg",
                                     "soc-", "soc_thermal", "BIG",       "MID"};
  std::vector<std::int64_t> values;
  for (const auto& [path, text] : readings) {
    const std::string& type = text;
    const auto is_named = [&](const char* part) { return type.find(part) != std::string::npos; };
    if (!path.ends_with("/type") || std::none_of(kTypes.begin(), kTypes.end(), is_named)) continue;
    // Some phones list a zone's trip point as a zone, which reads the same whatever the heat.
    if (is_named("trip")) continue;
    if (const auto value = number_at(readings, path.substr(0, path.rfind('/') + 1).append(file)))
      values.push_back(*value);
  }
  return values;
}

std::optional<double> hottest_celsius(const Readings& readings) {
  std::optional<double> hottest;
  for (const std::int64_t value : processor_sensors(readings, "temp")) {
    // The unit is a thousandth of a degree, but some vendors' drivers give degrees.
    const double celsius = value >= 1000 ? value / 1000.0 : static_cast<double>(value);
    if (celsius > 0 && celsius < 150) hottest = std::max(hottest.value_or(celsius), celsius);
  }
  return hottest;
}

std::optional<std::string> throttling_evidence(const std::vector<int>& cores, const Readings& before,
                                               const Readings& after) {
  for (const int core : cores) {
    const auto old_limit = core_number(before, core, "cpufreq/scaling_max_freq");
    const auto limit = core_number(after, core, "cpufreq/scaling_max_freq");
    if (old_limit && limit && *limit != *old_limit) {
      return fmt::format("the clock limit of core {} went from {} to {} MHz", core, *old_limit / 1000,
                         *limit / 1000);
    }
    for (const char* counter :
         {"thermal_throttle/core_throttle_count", "thermal_throttle/package_throttle_count"}) {
      const auto old_count = core_number(before, core, counter);
      if (old_count && core_number(after, core, counter) > old_count)
        return fmt::format("core {} reached its thermal limit", core);
    }
  }
  for (const Readings* readings : {&before, &after}) {
    for (const std::int64_t state : processor_sensors(*readings, "cur_state"))
      if (state > 0) return "the kernel was slowing it to cool it";
  }
  return std::nullopt;
}

void warn_of_clock_limit(const std::vector<int>& cores, const Readings& readings, Machine& machine) {
  for (const int core : cores) {
    const auto limit = core_number(readings, core, "cpufreq/scaling_max_freq");
    const auto highest = core_number(readings, core, "cpufreq/cpuinfo_max_freq");
    // A limit just below the top is a boost step that is never offered.
    if (!limit || !highest || *limit * 10 >= *highest * 9) continue;
    machine.warnings.push_back(warnings::kClockLimited(core, *limit / 1000, *highest / 1000));
    return;
  }
}

void warn_of_unequal_cores(const std::vector<int>& cores, const Readings& readings, Machine& machine) {
  for (const char* measure : {"cpu_capacity", "cpufreq/cpuinfo_max_freq"}) {
    std::map<std::int64_t, std::vector<std::string>> by_speed;
    for (const int core : cores) {
      if (const auto speed = core_number(readings, core, measure))
        by_speed[*speed].push_back(std::to_string(core));
    }
    // Equal cores differ by a few percent in their boost clocks.
    if (by_speed.empty() || by_speed.begin()->first * 10 >= by_speed.rbegin()->first * 9) continue;
    machine.warnings.push_back(warnings::kUnequalCores(join(by_speed.rbegin()->second, ",")));
    return;
  }
}

}  // namespace

std::span<const char* const> sensor_patterns() {
  static constexpr std::array kPatterns{
      "/sys/devices/system/cpu/cpu[0-9]*/cpu_capacity",
      "/sys/devices/system/cpu/cpu[0-9]*/cpufreq/scaling_cur_freq",
      "/sys/devices/system/cpu/cpu[0-9]*/cpufreq/scaling_max_freq",
      "/sys/devices/system/cpu/cpu[0-9]*/cpufreq/cpuinfo_max_freq",
      "/sys/devices/system/cpu/cpu[0-9]*/thermal_throttle/*_throttle_count",
      "/sys/class/thermal/*/type",
      "/sys/class/thermal/thermal_zone*/temp",
      "/sys/class/thermal/cooling_device*/cur_state",
  };
  return kPatterns;
}

std::string processor_name(const std::string& cpuinfo) {
  const std::vector<std::string> lines = split(cpuinfo, '\n');
  for (const std::string_view key : {"Hardware", "model name", "Model", "Processor"}) {
    for (const std::string_view line : lines) {
      const std::size_t colon = line.find(':');
      if (colon != std::string_view::npos && trim(line.substr(0, colon)) == key)
        return std::string(trim(line.substr(colon + 1)));
    }
  }
  return {};
}

std::vector<int> parse_core_list(const std::string& list) {
  std::vector<int> cores;
  for (const std::string& part : split(trim(list), ',')) {
    const std::vector<std::string> ends = split(part, '-');
    if (ends.empty()) continue;
    const auto first = parse_number<int>(ends.front());
    const auto last = parse_number<int>(ends.back());
    if (!first || !last || *last >= kMostCores) continue;
    for (int core = *first; core <= *last; ++core) cores.push_back(core);
  }
  return cores;
}

std::vector<int> usable_cores(const std::vector<int>& asked, const std::vector<int>& available) {
  for (const int core : asked) {
    if (std::find(available.begin(), available.end(), core) != available.end()) continue;
    fail("cannot pin the runs to core {}. Choose CPPBENCH_CORES among {}.", core,
         fmt::to_string(fmt::join(available, ",")));
  }
  return asked.empty() ? available : asked;
}

void describe_hardware(const std::vector<int>& cores, const Readings& before, const Readings& after,
                       Machine& machine) {
  for (const int core : cores) {
    machine.cores.push_back({core, core_number(after, core, "cpufreq/scaling_cur_freq"),
                             core_number(after, core, "cpufreq/cpuinfo_max_freq")});
  }
  machine.temperature_celsius = hottest_celsius(after);
  if (const auto evidence = throttling_evidence(cores, before, after)) {
    flag_throttling(*evidence, machine);
  } else {
    warn_of_clock_limit(cores, after, machine);
  }
  warn_of_unequal_cores(cores, after, machine);
}

void flag_throttling(const std::string& evidence, Machine& machine) {
  machine.throttled = true;
  machine.warnings.push_back(warnings::kThrottled(evidence));
}

}  // namespace cppbench::device
