#include "device/local_device.h"

#include <glob.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "device/library_path.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

/// Empty if the file cannot be read: sensors sleep, and processes end.
std::string text_until(const fs::path& file, char end) {
  std::string text;
  std::ifstream input(file);
  std::getline(input, text, end);
  return text;
}

Readings read_local_sensors() {
  Readings readings;
  for (const char* pattern : sensor_patterns()) {
    glob_t found{};
    if (glob(pattern, GLOB_NOSORT, nullptr, &found) == 0) {
      for (const char* path : std::span(found.gl_pathv, found.gl_pathc))
        readings[path] = text_until(path, '\n');
    }
    globfree(&found);
  }
  return readings;
}

std::vector<int> local_cores() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) fail_errno("cannot list this machine's cores");
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core)
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  return cores;
}

}  // namespace

LocalDevice::LocalDevice(fs::path scratch, const std::vector<int>& cores)
    : scratch_path_(std::move(scratch)), cores_(usable_cores(cores, local_cores())) {}

Machine LocalDevice::describe() {
  utsname kernel{};
  uname(&kernel);
  Machine machine{.runner = "local",
                  .name = kernel.nodename,
                  .system = fmt::format("{} {}", kernel.sysname, kernel.release),
                  .architecture = kernel.machine,
                  .cpu = processor_name(text_until("/proc/cpuinfo", '\0'))};
  describe_hardware(cores_, before_, read_local_sensors(), machine);
  return machine;
}

Launch LocalDevice::place(const project::Variant& variant, const project::Benchmark& benchmark) {
  if (variant.kind == project::VariantKind::timed) before_ = read_local_sensors();
  Launch launch{.executable = variant.executable,
                .invocation = variant.invocation,
                .cores = benchmark.cores,
                .code_files = variant.libraries};
  launch.code_files.insert(launch.code_files.begin(), variant.executable);
  // The user's LD_LIBRARY_PATH or install path would lead to the user's own copies.
  std::vector<std::string>& environment = launch.invocation.environment;
  const std::optional<std::string> inherited = environment_variable("LD_LIBRARY_PATH");
  const auto sets_path = [](const std::string& entry) { return entry.starts_with("LD_LIBRARY_PATH="); };
  if (inherited || std::any_of(environment.begin(), environment.end(), sets_path) || !variant.has_run_path)
    add_library_path(variant.libraries, environment, inherited.value_or(""));
  return launch;
}

Command LocalDevice::agent_command() { return {.arguments = {installation::host_agent()}}; }

std::vector<int> LocalDevice::processes_named(const std::string& name) {
  std::vector<int> found;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
    const auto pid = parse_number<int>(entry.path().filename().string());
    if (!pid || *pid == getpid()) continue;
    // The kernel's name is cut at 15 bytes. Zombies and the kernel's threads have no command line.
    const fs::path program = text_until(entry.path() / "cmdline", '\0');
    if (program.empty()) continue;
    if (program == name || program.filename() == name || text_until(entry.path() / "comm", '\n') == name)
      found.push_back(*pid);
  }
  std::sort(found.begin(), found.end());
  return found;
}

fs::path LocalDevice::scratch() {
  if (!scratch_) scratch_.emplace(fs::absolute(scratch_path_));
  return scratch_->path();
}

std::optional<fs::path> LocalDevice::host_copy(const std::string& device_path,
                                               const std::string& /*build_id*/) {
  std::error_code unreadable;
  if (device_path.starts_with('/') && fs::is_regular_file(device_path, unreadable)) return device_path;
  return std::nullopt;
}

}  // namespace cppbench::device
