#pragma once

#include <array>
#include <string_view>

namespace cppbench::report {

/// How profile.json spells the values of analysis::Category and of analysis::PassOutcome::Status.
inline constexpr std::array<std::string_view, 6> kCategoryNames{"user",    "std_direct", "std_internal",
                                                                "runtime", "system",     "generated"};
inline constexpr std::array<std::string_view, 3> kPassStatusNames{"done", "failed", "off"};

}  // namespace cppbench::report
