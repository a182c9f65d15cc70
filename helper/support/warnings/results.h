#pragma once

#include "support/warning.h"

/// Why a stored result is not current, or not whole.
namespace cppbench::warnings {

inline constexpr WarningKind<> kProgramChanged{"program-changed", "the program has changed since"};
inline constexpr WarningKind<> kInvocationChanged{"invocation-changed",
                                                  "the arguments or the input have changed since"};
inline constexpr WarningKind<std::string> kFileChanged{"file-changed", "{} has changed since"};
inline constexpr WarningKind<> kLaterRunFailed{"later-run-failed", "a later run failed"};
inline constexpr WarningKind<> kBenchmarkRemoved{"benchmark-removed",
                                                 "the project no longer has this benchmark"};
inline constexpr WarningKind<std::string> kConfigureBroken{"configure-broken",
                                                           "the last configure of {} did not succeed"};
inline constexpr WarningKind<std::string, std::string, std::string> kOutOfDate{
    "out-of-date", "The {}{} is out of date: {}."};
inline constexpr WarningKind<std::string, std::string, std::string> kLastRunFailed{
    "last-run-failed", "The last {}{} could not run: {}"};
inline constexpr WarningKind<std::string> kEarlierProfileKept{
    "earlier-profile-kept",
    "This profile is not stored, because the earlier one{} has what this one lacks. `cppbench profile --name "
    "NAME` gives it a report of its own."};
inline constexpr WarningKind<std::string, std::string> kUnreadable{"unreadable", "{} is left out: {}"};
inline constexpr WarningKind<std::string> kFailureNotStored{
    "failure-not-stored", "`cppbench summary` will not know of this error: {}"};
inline constexpr WarningKind<std::string> kNoProfileToCompare{
    "no-profile-to-compare", "{} has no profile. To compare functions, run the profile_ target for both."};
inline constexpr WarningKind<> kPartialTrace{
    "partial-trace", "The trace is partial: the traced run did not end, or its files were cut short."};
inline constexpr WarningKind<std::string> kShardsMissing{"shards-missing",
                                                         "The cases of shard {} are missing."};

}  // namespace cppbench::warnings
