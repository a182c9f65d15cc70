#include "device/remote/remote_hardware.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "support/text.h"

namespace cppbench::device {

std::vector<int> read_available_cores(Shell& shell) {
  const std::string allowed = shell.run("grep Cpus_allowed_list /proc/self/status", "list the cores");
  const std::vector<int> online = parse_core_list(shell.try_run("cat /sys/devices/system/cpu/online").output);
  std::vector<int> cores = parse_core_list(allowed.substr(allowed.find(':') + 1));
  if (!online.empty())
    std::erase_if(cores, [&](int core) { return !std::binary_search(online.begin(), online.end(), core); });
  return cores;
}

Readings read_sensors(Shell& shell) {
  const std::vector<std::string> patterns(sensor_patterns().begin(), sensor_patterns().end());
  const CommandResult result = shell.try_run(
      fmt::format(R"(for file in {}; do read -r value <"$file" && echo "$file=$value"; done 2>/dev/null)",
                  join(patterns, " ")));
  Readings readings;
  for (const std::string& line : split(result.output, '\n')) {
    const std::size_t equals = line.find('=');
    if (equals != std::string::npos) readings[line.substr(0, equals)] = line.substr(equals + 1);
  }
  return readings;
}

}  // namespace cppbench::device
