#pragma once

#include <string>
#include <vector>

#include "project/steps/compile_command.h"
#include "support/files.h"

/// Fingerprints of all that decides what a compiler makes. They are equal on two sides that would compile the
/// same, because the name of the side's folder is left out of every text.
namespace cppbench::project {

/// The command, the programs and files that it names, and the environment that compilers read.
std::string fingerprint_command(const CompileStep& step, const fs::path& mirror);

/// The files that the compiler read, and those that it would find in their place. Empty if there may be other
/// inputs, which it does not list.
std::string fingerprint_inputs(const CompileStep& step, const std::vector<std::string>& dependencies,
                               const fs::path& mirror);

/// An object does not list the headers that it got precompiled, so their list is kept beside them.
inline std::string inputs_of_precompiled(const std::string& file) { return file + ".inputs"; }

}  // namespace cppbench::project
