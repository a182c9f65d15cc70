#pragma once

#include <cstdint>

#include "support/warning.h"

/// What is doubtful about a timing, and what its gate found.
namespace cppbench::warnings {

inline constexpr WarningKind<> kTooShort{
    "too-short",
    "The measured code took under 1 µs, which is near the clock's own cost. If the optimiser removed the "
    "work, pass its result to cppbench::keep; otherwise give it more to do."};
inline constexpr WarningKind<> kWaitedForCore{
    "waited-for-core",
    "The runs often waited for a core, so the times are too long. Stop other work on this machine."};
inline constexpr WarningKind<std::string, std::string, std::string> kSlowFirstRun{
    "slow-first-run",
    "The {} took {} and later ones {}, so the figures are those of a warm start. If it fills a cache that "
    "you "
    "want to measure, or that both sides would share, remove that in SETUP."};
inline constexpr WarningKind<std::string, std::string, std::string, std::string> kFirstRunFillsCache{
    "first-run-fills-cache",
    "The {} took {} and later ones {}, which found its {}. To measure a cold start, remove that in SETUP."};
inline constexpr WarningKind<> kMarksInServer{"marks-in-server",
                                              "CPPBENCH_START and CPPBENCH_STOP have no effect with LOAD: a "
                                              "server is measured for as long as its client runs."};
inline constexpr WarningKind<> kServerIdle{
    "server-idle", "The server did nothing while its client ran. Does the client talk to this server?"};
inline constexpr WarningKind<> kChildKilled{"child-killed",
                                            "A child process was still running when the program ended, and "
                                            "was killed. What it had left to do is in no "
                                            "figure."};
inline constexpr WarningKind<std::string> kOneLayout{
    "one-layout", "A change of a few percent may come from where the linker put the code: {}"};
inline constexpr WarningKind<> kRegionInSomeRuns{
    "region-in-some-runs",
    "Only some runs reached CPPBENCH_START. The others were timed over all of main()."};
inline constexpr WarningKind<> kRegionOnOneSide{"region-on-one-side",
                                                "Only one side calls CPPBENCH_START, so the ratio and the "
                                                "gate compare the times of the whole processes."};
inline constexpr WarningKind<std::string, std::string> kHistoryBegun{
    "history-begun", "A new history was begun, and the old one is kept as {}: {}"};
inline constexpr WarningKind<std::uint64_t, std::uint64_t> kTooFewPairs{
    "too-few-pairs",
    "No slowdown could be ruled out or confirmed: a verdict needs {} pairs of runs, and there were {}."};
inline constexpr WarningKind<std::string, double, std::string> kRegression{
    "regression", "The {} is at least {:.1f}%, and {}."};
inline constexpr WarningKind<std::string> kRegressionFromZero{
    "regression-from-zero", "The {} is from zero, which no MAX_REGRESSION allows."};
inline constexpr WarningKind<std::string, double, std::string> kRegressionNotRuledOut{
    "regression-not-ruled-out", "A {} of up to {:.1f}% could not be ruled out, and {}."};
inline constexpr WarningKind<std::string, std::string, std::string> kBelowFloor{
    "below-floor", "The {} is less than {}, which fails no build unless you ask for it with GATE {}."};
inline constexpr WarningKind<std::uint64_t, std::uint64_t, std::string, std::uint64_t> kLongerTail{
    "longer-tail", "The tail is longer: {} of {} runs took more than {}, and {} of the baseline's did."};
inline constexpr WarningKind<std::uint64_t, std::uint64_t, std::string, std::uint64_t> kLongerTailNotRuledOut{
    "longer-tail-not-ruled-out",
    "A longer tail could not be ruled out: {} of {} runs took more than {}, and {} of the baseline's did."};
inline constexpr WarningKind<double> kCpuMayHavePaid{
    "cpu-may-have-paid",
    "The CPU time rose by {:.1f}%, and it is not certain that this bought a shorter time."};
inline constexpr WarningKind<std::string> kUndecided{"undecided", "Raise {} to decide it."};
inline constexpr WarningKind<std::string> kUndecidedUnderLoad{
    "undecided-under-load",
    "The runs competed for their cores. Stop the other load on this machine, or raise {}."};
inline constexpr WarningKind<double, double, std::string, double> kChangeNotRuledOut{
    "change-not-ruled-out",
    "A change of {:+.1f}% to {:+.1f}% could not be ruled out; a {} above MAX_REGRESSION ({}%) was."};
inline constexpr WarningKind<std::string, double, double> kExponentTooHigh{
    "exponent-too-high", "The time grows with {} to a power of at least {:.2f}, and MAX_EXPONENT is {}."};
inline constexpr WarningKind<std::string, double, double> kExponentNotRuledOut{
    "exponent-not-ruled-out",
    "It could not be ruled out that the time grows with {} to a power of up to {:.2f}, and MAX_EXPONENT is "
    "{}. Larger sizes would narrow the interval."};
inline constexpr WarningKind<std::string, std::string> kOverBudget{"over-budget",
                                                                   "The median is {}, and MAX_MEDIAN is {}."};
inline constexpr WarningKind<std::string, std::string> kOfCases{"of-cases", "{}: {}"};
inline constexpr WarningKind<std::string, double> kCasesUndecided{
    "cases-undecided",
    "In {}, a regression above MAX_REGRESSION ({}%) could not be ruled out. More runs (MAX_TIME, MAX_RUNS or "
    "RUNS) or a quieter machine would narrow the intervals."};
inline constexpr WarningKind<std::string> kNotExplained{"not-explained",
                                                        "no profile could be taken to say why: {}"};
inline constexpr WarningKind<std::string> kStepSummaryLeftOut{"step-summary-left-out",
                                                              "nothing was added to GITHUB_STEP_SUMMARY: {}"};

}  // namespace cppbench::warnings
