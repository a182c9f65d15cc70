#pragma once

#include <string>

#include "support/warning.h"

/// What is doubtful about the heap's figures, and what a gate finds in them.
namespace cppbench::warnings {

inline constexpr WarningKind<double> kHeapStacksCutShort{
    "heap-stacks-cut-short",
    "{:.1f}% of the allocations have a stack that was cut short, in very deep calls or in code without "
    "unwind "
    "tables. They are counted, but their outer callers' totals may be too low."};
inline constexpr WarningKind<> kHeapStacksShortened{
    "heap-stacks-shortened",
    "The program allocates with so many different stacks that the later ones keep only their inner frames."};
inline constexpr WarningKind<> kLiveAtFailure{
    "live-at-failure",
    "The run did not end normally, so whatever was live at that moment is shown as leaked."};
inline constexpr WarningKind<> kLiveInServer{"live-in-server",
                                             "The server has no handler for SIGTERM, so whatever it "
                                             "allocated under load and still held is shown as leaked."};
inline constexpr WarningKind<> kCountedAtMalloc{"counted-at-malloc",
                                                "The program's own operator new could not be watched, so its "
                                                "allocations are counted where it calls malloc. "
                                                "Their bytes include any header that it adds."};

inline constexpr WarningKind<std::string, std::string, std::string, double> kTooManyAllocations{
    "too-many-allocations", "{} {} allocation{}, and MAX_ALLOCATIONS is {}."};
inline constexpr WarningKind<std::string, std::string, std::string, std::string> kExactRegression{
    "exact-regression", "The {} rose from {} to {}, and {}."};
inline constexpr WarningKind<std::string> kOtherRegions{
    "other-regions", "The {} were not compared, because only one side marks a region with CPPBENCH_START."};

}  // namespace cppbench::warnings
