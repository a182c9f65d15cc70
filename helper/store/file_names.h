#pragma once

#include <array>

/// What a report folder holds. Only this stage includes this file.
namespace cppbench::store::names {

inline constexpr char kTiming[] = "bench.json";
inline constexpr char kHistory[] = "history.json";
inline constexpr char kCases[] = "cases.json";
inline constexpr char kCaseFolders[] = "cases";
inline constexpr char kState[] = "state.json";
inline constexpr char kSummary[] = "summary.md";
inline constexpr char kPage[] = "report.html";

inline constexpr char kProfile[] = "profile.json";
inline constexpr char kCode[] = "code.json";
inline constexpr char kTrace[] = "timeline";
inline constexpr char kPerfetto[] = "trace.pftrace";
inline constexpr char kParaver[] = "trace.prv";
/// They come and go together.
inline constexpr std::array kOfProfile{kProfile, kCode,       kTrace,     kPerfetto,
                                       kParaver, "trace.pcf", "trace.row"};

inline constexpr char kDiff[] = "diff.json";
inline constexpr char kBaseline[] = "baseline";
/// A timing, with the explanation of its failed gate.
inline constexpr std::array kOfTiming{kTiming, kCases, kDiff, kBaseline};

inline constexpr char kStaging[] = ".cppbench-staging";

// Beside the report folders:
inline constexpr char kIndex[] = "index.html";
inline constexpr char kErrorNoteEnding[] = ".error.md";

// In a build tree's workspace:
inline constexpr char kReports[] = "reports";
inline constexpr char kDigests[] = "digests";

}  // namespace cppbench::store::names
