#pragma once

#include "support/warning.h"

/// Why code lacks its names or lines.
namespace cppbench::warnings {

inline constexpr WarningKind<std::string, std::string> kBinaryMissing{
    "binary-missing",
    "{} was not found, so its code has no names. Point --lib-dir at a folder that holds the recorded "
    "build{}."};
inline constexpr WarningKind<std::string, std::string> kBinaryChanged{
    "binary-changed",
    "{} has changed since the recording, so its code has no names. Point --lib-dir at a folder that holds "
    "the recorded build{}."};
inline constexpr WarningKind<std::string> kDebugInfoUnreadable{
    "debug-info-unreadable",
    "The debug information in {} cannot be read, so its code has no lines or inlined functions."};
inline constexpr WarningKind<std::string, std::string> kSplitDebugInfoMissing{
    "split-debug-info-missing",
    "{} is missing or out of date, so parts of {} have no inlined functions. Keep the .dwo files where the "
    "compiler wrote them."};
inline constexpr WarningKind<std::string, std::string, std::string> kFunctionsFolded{
    "functions-folded",
    "{} has the same code as {}, which is charged with the time of both.{} -fno-ipa-icf and --icf=none keep "
    "such functions apart."};
inline constexpr WarningKind<std::string> kCodeLogMissing{
    "code-log-missing",
    "Generated code has no names from {}: it was not found. Point --lib-dir at its folder."};
inline constexpr WarningKind<std::string, std::string> kCodeLogUnreadable{
    "code-log-unreadable", "Generated code has no names from {}: {}."};
inline constexpr WarningKind<> kCodeLogClock{"code-log-clock",
                                             "The jitdump and the recording have different clocks, so reused "
                                             "addresses get no name. Record with `-k mono`."};
inline constexpr WarningKind<std::string> kSourceChanged{
    "source-changed", "{} has changed since the recording. Its text is shown as it was then."};
inline constexpr WarningKind<std::string> kSourceNewerThanBinary{
    "source-newer-than-binary", "{} changed after the program was built, so its lines may be off."};
inline constexpr WarningKind<std::string> kNoLineInformation{
    "no-line-information", "{} has no line information for this function. Build it with -g."};
inline constexpr WarningKind<> kOnlyHottestCode{
    "only-hottest-code", "The report keeps only the hottest code, so colder inlined copies may be missing."};

}  // namespace cppbench::warnings
