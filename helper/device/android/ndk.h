#pragma once

#include <optional>
#include <string>
#include <vector>

#include "project/project.h"

namespace cppbench::device {

/// The NDK that ANDROID_NDK_HOME, ANDROID_NDK_ROOT or ANDROID_NDK names, else the newest in the SDK.
std::optional<fs::path> find_ndk();

/// For `--adb`: adds the NDK's toolchain file and the device's ABI to a request whose build tree is not
/// configured yet. Definitions that the user gave stand.
void target_android_device(project::ProjectRequest& request);

}  // namespace cppbench::device
