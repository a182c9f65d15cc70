#pragma once

#include "support/warning.h"

/// What is doubtful about the way a variant was built.
namespace cppbench::warnings {

inline constexpr WarningKind<std::string> kInstrumentationDropped{
    "instrumentation-dropped", "measured without your build's {}: sanitizers and coverage falsify timings"};
inline constexpr WarningKind<std::string> kUnoptimised{
    "unoptimised", "unoptimised code is measured: the project gives -O0 or -Og to {}"};
inline constexpr WarningKind<> kDebugPackages{
    "debug-packages",
    "Conan installed the project's packages for Debug only, so their code is not optimised. Run `conan "
    "install` with `-s build_type=Release` too."};
inline constexpr WarningKind<> kForcedDebug{
    "forced-debug",
    "the project sets the build type Debug itself: it is optimised, but keeps its assertions"};
inline constexpr WarningKind<std::string> kSanitizerLeft{
    "sanitizer-left", "{} still holds a sanitizer or coverage, so its times are not those of a plain build"};
inline constexpr WarningKind<std::string, std::string> kExtraDoesNotBuild{
    "extra-does-not-build", "{} does not build, so the program cannot use what it makes; see {}"};
inline constexpr WarningKind<std::string, std::string, std::string> kStepRefused{
    "step-refused", "a step after the link of {} is left out, because a variant may not write to {}: {}"};
inline constexpr WarningKind<std::string, std::string> kStepStrips{
    "step-strips", "a step after the link of {} is left out, because a profile needs the symbols: {}"};
inline constexpr WarningKind<std::string, std::string> kStepFollowsAnother{
    "step-follows-another", "a step after the link of {} is left out, because it fails without another: {}"};
inline constexpr WarningKind<std::string, std::string> kStepUnconfined{
    "step-unconfined",
    "a step after the link of {} is left out, because this kernel cannot keep it from your files: {}"};
inline constexpr WarningKind<std::string> kWritesRefused{
    "writes-refused", "the variant's build went on although it was not allowed to write to {}"};
inline constexpr WarningKind<std::string> kInputDiffers{
    "input-differs", "{} is not the same at the baseline's revision, and each side gets its own"};
inline constexpr WarningKind<std::string> kCandidateStandsIn{
    "candidate-stands-in", "the baseline's revision does not make {}, so both sides use the candidate's"};
inline constexpr WarningKind<std::string> kSubmoduleMissing{
    "submodule-missing",
    "the baseline is built without the submodule {}, which this clone never had. To get it, check that "
    "revision out once and run `git submodule update --init`."};

}  // namespace cppbench::warnings
