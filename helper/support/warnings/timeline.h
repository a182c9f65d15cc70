#pragma once

#include <cstdint>

#include "support/warning.h"

/// What a timeline lacks, and what the program's own markers got wrong.
namespace cppbench::warnings {

inline constexpr WarningKind<std::string> kSwitchesNotRecorded{"switches-not-recorded",
                                                               "Context switches were not recorded: {}."};
inline constexpr WarningKind<std::string> kSwitchesLost{
    "switches-lost", "{} context switches were not recorded, so the threads' states have gaps."};
inline constexpr WarningKind<> kRecordsLost{"records-lost",
                                            "Some records were lost, so the threads' states may have gaps."};
inline constexpr WarningKind<std::string> kTracedRunFailed{
    "traced-run-failed", "The timeline is partial. It shows the traced run up to its failure: {}"};
inline constexpr WarningKind<> kTracedRunUnfinished{
    "traced-run-unfinished",
    "The timeline is partial: the traced run did not end by returning from main or by exit."};
inline constexpr WarningKind<std::string, std::string> kTraceLimit{
    "trace-limit",
    "The timeline is partial: {} events came after the trace had reached its limit of {} MiB, or filled the "
    "disk. CPPBENCH_TIMELINE_LIMIT sets the limit."};
inline constexpr WarningKind<std::string> kEventsLost{
    "events-lost", "The timeline lacks {} events that could not be recorded."};
inline constexpr WarningKind<> kHookCostUnknown{
    "hook-cost-unknown",
    "The traced run did not reach main, so its calls' times include the hooks' own cost."};
inline constexpr WarningKind<std::string> kViewerFilesOnRequest{
    "viewer-files-on-request",
    "With more than {} events, the viewers' files are written only on request: run `cppbench export --format "
    "perfetto` on this report's folder."};
inline constexpr WarningKind<> kSamplesOfTracedRun{
    "samples-of-traced-run", "These samples are of the traced run, whose hooks stretch small functions."};
inline constexpr WarningKind<std::string> kSamplesNotDrawn{"samples-not-drawn",
                                                           "The timeline had no room for {} samples."};
inline constexpr WarningKind<std::string, std::string> kZoneUnbalanced{
    "zone-unbalanced", "The zone '{}' is unbalanced: {} of its beginnings and ends had no partner."};
inline constexpr WarningKind<double, std::string> kZoneStretched{
    "zone-stretched", "Tracing took about {:.0f}% of the time in the zone '{}'."};
inline constexpr WarningKind<std::string, std::string, std::string> kCounterDecreased{
    "counter-decreased", "The counter '{}' must never decrease, but it did {}, first at {}."};
inline constexpr WarningKind<std::uint64_t, std::string> kMoreOfAKind{"more-of-a-kind",
                                                                      "So it is with {} more {}."};
inline constexpr WarningKind<std::string> kClocksNotMeasured{
    "clocks-not-measured",
    "The ranks on {} could not reach this host over UDP to measure their clocks. The timeline places them by "
    "the time of day, and is only as exact as that agrees between the hosts."};

}  // namespace cppbench::warnings
