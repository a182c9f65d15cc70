#pragma once

#include <string>

#include "support/warning.h"

/// What is doubtful about a case, and about a program that chooses its own amount of work.
namespace cppbench::warnings {

inline constexpr WarningKind<> kEmptyLoop{
    "empty-loop",
    "An iteration takes no longer than one of an empty loop, so the optimiser has probably deleted the work. "
    "Pass its result to cppbench::keep, or in C to CPPBENCH_KEEP, and give it inputs that are no constants."};
inline constexpr WarningKind<std::string, std::string> kBaselineRefusesCase{
    "baseline-refuses-case", "The baseline {} this case, so there is nothing to compare it with: {}"};
inline constexpr WarningKind<std::string> kBaselineFailsOutsideCases{
    "baseline-fails-outside-cases", "The baseline fails outside its cases: {}"};
inline constexpr WarningKind<> kFixedDuration{
    "fixed-duration",
    "The run lasts as long whatever the code does: at half speed it took no longer, and did less. Its time "
    "therefore cannot show a change. Let the program print how much it got done, and read that with METRIC."};
inline constexpr WarningKind<std::string> kHarnessTimesItself{
    "harness-times-itself",
    "{} chooses its own number of iterations, so the run lasts about as long whatever the code does. Without "
    "HARNESS none each case is measured by itself; or read the harness's figure with METRIC."};
inline constexpr WarningKind<> kWorksToDeadline{
    "works-to-deadline",
    "The program took no longer when its calls were counted, so it seems to work until a deadline. The calls "
    "are those of that slower run, and no time a call is given."};
inline constexpr WarningKind<std::string, std::string, std::string> kVaryingWork{
    "varying-work",
    "The program does not do the same work each time: {} was called {} times, and then {}. The calls are "
    "those of one run, and no time a call is given. If it works until a deadline, gate on its own figure "
    "with METRIC."};

}  // namespace cppbench::warnings
