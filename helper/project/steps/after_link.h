#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.h"
#include "support/warning.h"

namespace cppbench::project {

/// One COMMAND of a target's POST_BUILD steps, as cmake/modules/VariantBuildSteps.cmake hands it over.
struct AfterLinkStep {
  fs::path mirror;
  std::string name;  // <target>/<digest of the words>
  fs::path binary;
  bool verbatim = false;
  std::vector<std::string> words;
};

/// What the shell would have been given for the step.
std::string shell_text(const AfterLinkStep& step);

/// Runs the step and returns its exit status. It is left out, which is a success, if it fails because it may
/// not change the user's files, or if it takes the symbols from the binary.
int run_after_link(const AfterLinkStep& step);

struct LeftOutStep {
  Warning warning;
  std::vector<std::string> refused;  // the user's paths that it would have written
};

/// Nothing if the step last ran in full.
std::optional<LeftOutStep> read_left_out_step(const fs::path& mirror, const std::string& name);

}  // namespace cppbench::project
