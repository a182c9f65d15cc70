#pragma once

#include <string>

#include "support/warning.h"

/// What is doubtful about a case, and about a program that chooses its own amount of work.
namespace cppbench::warnings {

inline constexpr WarningKind<> kEmptyLoop{
    "empty-loop",
    "An iteration takes no longer than one of an empty loop, so the optimiser has probably deleted the work. "
    "Pass its result to cppbench::keep, or in C to CPPBENCH_KEEP."};
inline constexpr WarningKind<std::string, std::string> kBaselineRefusesCase{
    "baseline-refuses-case", "The baseline {} this case, so there is nothing to compare it with: {}"};
inline constexpr WarningKind<std::string> kBaselineFailsOutsideCases{
    "baseline-fails-outside-cases", "The baseline fails outside its cases: {}"};

}  // namespace cppbench::warnings
