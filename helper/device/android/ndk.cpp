#include "device/android/ndk.h"

#include <algorithm>
#include <memory>

#include "device/android/adb.h"
#include "device/android/facts.h"
#include "device/remote/library_cache.h"
#include "support/console.h"
#include "support/error.h"
#include "support/installation.h"
#include "support/text.h"

namespace cppbench::device {
namespace {

constexpr const char* kToolchainFile = "build/cmake/android.toolchain.cmake";

// The first level with real thread-local storage. The device's own may be newer than the NDK knows.
constexpr int kPreferredApiLevel = 29;

std::vector<int> ndk_version(const fs::path& folder) {
  std::vector<int> numbers;
  for (const std::string& part : split(folder.filename().string(), '.'))
    numbers.push_back(parse_number<int>(part).value_or(0));
  return numbers;
}

std::optional<fs::path> newest_ndk_in(const fs::path& sdk) {
  std::optional<fs::path> newest;
  if (fs::exists(sdk / "ndk-bundle" / kToolchainFile)) newest = sdk / "ndk-bundle";
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(sdk / "ndk", absent)) {
    const fs::path& folder = entry.path();
    if (fs::exists(folder / kToolchainFile) && (!newest || ndk_version(folder) > ndk_version(*newest)))
      newest = folder;
  }
  return newest;
}

std::optional<std::string> defined_value(const project::ProjectRequest& request, const std::string& name) {
  for (const std::string& definition : request.definitions) {
    if (definition.starts_with(name + '=') || definition.starts_with(name + ':'))
      return definition.substr(definition.find('=') + 1);
  }
  return std::nullopt;
}

std::string platform_for(const AndroidFacts& device) {
  return fmt::format("android-{}", std::min(device.api_level, kPreferredApiLevel));
}

}  // namespace

std::vector<fs::path> sdk_folders() {
  std::vector<fs::path> folders;
  for (const char* variable : {"ANDROID_HOME", "ANDROID_SDK_ROOT"})
    if (const auto folder = environment_variable(variable)) folders.push_back(fs::absolute(*folder));
  if (const auto home = environment_variable("HOME")) folders.push_back(fs::path(*home) / "Android/Sdk");
  folders.emplace_back("/usr/lib/android-sdk");
  return folders;
}

std::optional<fs::path> find_ndk() {
  for (const char* variable : {"ANDROID_NDK_HOME", "ANDROID_NDK_ROOT", "ANDROID_NDK"}) {
    const auto folder = environment_variable(variable);
    if (!folder) continue;
    if (!fs::exists(fs::path(*folder) / kToolchainFile))
      fail("{} names {}, which is no NDK: it has no {}.", variable, *folder, kToolchainFile);
    return fs::absolute(*folder);
  }
  for (const fs::path& sdk : sdk_folders())
    if (auto ndk = newest_ndk_in(sdk)) return ndk;
  return std::nullopt;
}

void target_android_device(project::ProjectRequest& request) {
  if (fs::exists(request.build / "CMakeCache.txt")) return;
  if (!defined_value(request, "CMAKE_TOOLCHAIN_FILE")) {
    const auto named = defined_value(request, "ANDROID_NDK");
    const std::optional<fs::path> ndk = named ? fs::absolute(*named) : find_ndk();
    if (!ndk) {
      fail(
          "--adb needs the Android NDK, and none was found. Set ANDROID_NDK_HOME to its folder, or "
          "ANDROID_HOME "
          "to an SDK that has one.");
    }
    request.definitions.push_back("CMAKE_TOOLCHAIN_FILE=" + (*ndk / kToolchainFile).string());
  }
  auto adb = request.flags.contains("ADB") ? request.flags.at("ADB") : environment_variable("CPPBENCH_ADB");
  if (!adb) adb = defined_value(request, "CPPBENCH_ADB");
  Shell shell(std::make_unique<Adb>(Adb::choose(find_adb(adb))));
  const AndroidFacts device = read_android_facts(shell);
  if (!defined_value(request, "ANDROID_ABI"))
    request.definitions.push_back("ANDROID_ABI=" + device.abis.front());
  if (!defined_value(request, "ANDROID_PLATFORM") && !defined_value(request, "ANDROID_NATIVE_API_LEVEL"))
    request.definitions.push_back("ANDROID_PLATFORM=" + platform_for(device));
}

fs::path build_agent_with(const fs::path& ndk, const AndroidFacts& device) {
  const std::vector<std::string> options{
      "-S" + installation::resource("runtime/agent").string(),
      "-DCMAKE_TOOLCHAIN_FILE=" + (ndk / kToolchainFile).string(), "-DANDROID_ABI=" + device.abis.front(),
      "-DANDROID_PLATFORM=" + platform_for(device), "-DCMAKE_BUILD_TYPE=Release"};
  const fs::path build = user_cache() / "agents" / fingerprint(shell_join(options));
  const FileLock lock(build.string() + ".lock");
  fs::path agent = build / "cppbench-agent";
  if (!fs::exists(agent)) {
    console::status(fmt::format("Building the agent for {} with {}", device.abis.front(), ndk.string()));
    Command configure{.arguments = {"cmake", "-B" + build.string()}};
    configure.arguments.insert(configure.arguments.end(), options.begin(), options.end());
    run_or_fail(configure, "configure the agent");
  }
  run_or_fail({.arguments = {"cmake", "--build", build}}, "build the agent");
  return agent;
}

}  // namespace cppbench::device
