#pragma once

#include <array>
#include <string_view>

#include "recording/events.h"

namespace cppbench::report {

/// In the order of recording::Architecture.
inline constexpr std::array<std::string_view, 5> kArchitectureNames{"unknown", "x86_64", "aarch64", "x86",
                                                                    "arm"};

inline std::string_view architecture_name(recording::Architecture architecture) {
  return kArchitectureNames[static_cast<std::size_t>(architecture)];
}

}  // namespace cppbench::report
