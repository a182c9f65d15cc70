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
inline constexpr WarningKind<std::string, std::string> kPluginDoesNotBuild{
    "plugin-does-not-build", "{} does not build, so the program cannot load it; see {}"};
inline constexpr WarningKind<std::string> kSubmoduleMissing{
    "submodule-missing",
    "the baseline is built without the submodule {}, which this clone never had. To get it, check that "
    "revision out once and run `git submodule update --init`."};

}  // namespace cppbench::warnings
