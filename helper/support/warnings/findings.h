#pragma once

#include "support/warning.h"

/// The evidence of each rule of analysis/findings.
namespace cppbench::warnings {

inline constexpr WarningKind<std::string> kScalarLoop{
    "scalar-loop", "This loop handles one element at a time, although its iterations are independent.{}"};
inline constexpr WarningKind<double, double> kMissingLoad{
    "missing-load",
    "In the simulation, a load here misses the first cache {:.0f}% of the time and the last {:.0f}%."};
inline constexpr WarningKind<double, std::string> kMispredictedBranch{
    "mispredicted-branch", "In the simulation, a branch here is mispredicted {:.0f}% of its {} times."};
inline constexpr WarningKind<std::string, std::string> kSmallAllocations{
    "small-allocations", "This line allocates {} times, {} on average."};
inline constexpr WarningKind<std::string, std::string, std::string> kSmallSystemCalls{
    "small-system-calls", "This line makes {} calls of {}, which take {} each."};
inline constexpr WarningKind<std::string> kContendedLock{"contended-lock",
                                                         "Threads queue for a lock here, for {} in all."};
inline constexpr WarningKind<std::string, std::string, std::string, std::string> kQuadraticCalls{
    "quadratic-calls", "{} is called {} times from here, which is {} for n = {}."};

}  // namespace cppbench::warnings
