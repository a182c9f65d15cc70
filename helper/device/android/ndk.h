#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/project.h"

namespace cppbench::device {

struct AndroidFacts;

/// The places where an Android SDK may be, the likeliest first.
std::vector<fs::path> sdk_folders();

/// The NDK that ANDROID_NDK_HOME, ANDROID_NDK_ROOT or ANDROID_NDK names, else the newest in the SDK.
std::optional<fs::path> find_ndk();

/// For `--adb`: adds the NDK's toolchain file and the device's ABI to a request whose build tree is not
/// configured yet. Definitions that the user gave stand.
void target_android_device(project::ProjectRequest& request);

/// An agent for a device without a project, built once into the user's cache.
fs::path build_agent_with(const fs::path& ndk, const AndroidFacts& device);

}  // namespace cppbench::device
