#pragma once

#include <cstdint>

#include "support/warning.h"

/// What makes a machine a poor place to measure.
namespace cppbench::warnings {

inline constexpr WarningKind<> kAndroidEmulator{
    "android-emulator", "The device is an emulator, so its times say little about a phone."};
inline constexpr WarningKind<std::string> kEmulated{
    "emulated", "Times are emulated by {}, and say little about real hardware. Call counts are exact."};
inline constexpr WarningKind<std::int64_t, std::int64_t, std::int64_t> kClockLimited{
    "clock-limited", "Core {} is held to {} of its {} MHz, by heat or by a power setting."};
inline constexpr WarningKind<std::string> kUnequalCores{
    "unequal-cores",
    "The cores differ in speed, so a run's time depends on where it lands. CPPBENCH_CORES={} pins the runs "
    "to the fastest."};
inline constexpr WarningKind<std::string> kThrottled{
    "throttled", "The processor was throttled: {}. Let it cool, and measure again."};

}  // namespace cppbench::warnings
