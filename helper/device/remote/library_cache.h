#pragma once

#include <optional>
#include <string>

#include "device/remote/connection.h"

namespace cppbench::device {

/// The host's copy of one of the device's own binaries, pulled the first time that any build asks for it.
/// Nothing if the device will not give it, or now has another build of it.
std::optional<fs::path> cached_library(const Connection& connection, const std::string& device_path,
                                       const std::string& build_id);

/// $XDG_CACHE_HOME/cppbench, by default in ~/.cache.
fs::path user_cache();

}  // namespace cppbench::device
