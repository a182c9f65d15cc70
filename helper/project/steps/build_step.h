#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cppbench::project {

/// `cppbench build-step` is how a variant's build calls back into the helper. It takes one of:
///
///   confine COMMAND...                         with a packed Confinement on standard input
///   compile MIRROR [--remarks=...] COMMAND...
///   link MIRROR [--remarks=...] COMMAND...
///   layouts MIRROR COUNT BINARY...
///   filter COMMAND...
///   after-link MIRROR NAME BINARY QUOTING WORD...
inline constexpr std::string_view kBuildStepCommand = "build-step";

/// Takes the words after the command's name, and returns the exit status.
int run_build_step(const std::vector<std::string>& words);

}  // namespace cppbench::project
