#include "device/remote/library_cache.h"

#include <unistd.h>

#include <algorithm>
#include <array>

#include "project/binary_facts.h"
#include "support/error.h"

namespace cppbench::device {
namespace {

bool can_be_pulled(const std::string& path) {
  static constexpr std::array kNoFiles{"//", "/dev/", "/proc/", "/sys/", "/memfd:"};
  const bool is_inside_apk = path.find("!/") != std::string::npos;
  return path.starts_with('/') && !path.ends_with('/') && !is_inside_apk &&
         std::none_of(kNoFiles.begin(), kNoFiles.end(),
                      [&](const char* start) { return path.starts_with(start); });
}

fs::path cache_folder(const Connection& connection, const std::string& path, const std::string& build_id) {
  if (!build_id.empty()) return user_cache() / "libraries" / build_id;
  // Without an id, only what changes with the whole system can be recognised later.
  const std::string system = connection.system_version_of(path);
  if (system.empty()) return connection.host_scratch() / "libraries" / fingerprint(path);
  return user_cache() / "libraries" / fingerprint(system + path);
}

}  // namespace

std::optional<fs::path> cached_library(const Connection& connection, const std::string& device_path,
                                       const std::string& build_id) {
  // Both may come from a recording, and become parts of a path here.
  if (!can_be_pulled(device_path) || build_id.find_first_not_of("0123456789abcdef") != std::string::npos)
    return std::nullopt;
  const fs::path copy = cache_folder(connection, device_path, build_id) / fs::path(device_path).filename();
  if (fs::is_regular_file(copy)) return copy;

  const ScratchFolder arrival(fmt::format("{}.{}.partial", copy.parent_path().string(), getpid()));
  const fs::path pulled = arrival.path() / "file";
  if (run_command(connection.transport().pull_command(Entry::file, device_path, pulled)).status != 0)
    return std::nullopt;
  if (!project::is_elf_file(pulled)) return std::nullopt;
  // perf.data pads a short id with zeros.
  if (!build_id.empty() && !build_id.starts_with(project::read_binary_facts(pulled).identity))
    return std::nullopt;
  fs::create_directories(copy.parent_path());
  fs::rename(pulled, copy);
  return copy;
}

fs::path user_cache() {
  if (const auto cache = environment_variable("XDG_CACHE_HOME")) return fs::absolute(*cache) / "cppbench";
  if (const auto home = environment_variable("HOME")) return fs::absolute(*home) / ".cache/cppbench";
  fail("there is no folder for a cache of the device's files. Set HOME or XDG_CACHE_HOME.");
}

}  // namespace cppbench::device
