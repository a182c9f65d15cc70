#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "device/machine.h"

namespace cppbench::device {

/// The first line of each sensor file that could be read at one moment, by path.
using Readings = std::map<std::string, std::string>;

/// Shell patterns for the files under /sys that hold clock rates, temperatures and throttling.
std::span<const char* const> sensor_patterns();

/// The processor's name in the text of /proc/cpuinfo; empty if it gives none.
std::string processor_name(const std::string& cpuinfo);

/// Reads a list such as "0-3,6". A part that is no number or range is left out.
std::vector<int> parse_core_list(const std::string& list);

/// The cores that the runs may use: those asked for, else all that are available. Fails if one is not.
std::vector<int> usable_cores(const std::vector<int>& asked, const std::vector<int>& available);

/// Fills in the cores, the temperature and throttling, from readings before and after the runs.
void describe_hardware(const std::vector<int>& cores, const Readings& before, const Readings& after,
                       Machine& machine);

/// Sets the flag, and adds a warning with the evidence.
void flag_throttling(const std::string& evidence, Machine& machine);

}  // namespace cppbench::device
