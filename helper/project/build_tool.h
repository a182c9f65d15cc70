#pragma once

#include <string>
#include <vector>

#include "project/confine/confinement.h"
#include "support/error.h"
#include "support/files.h"

namespace cppbench::project {

/// One run of CMake, Make or Ninja.
struct BuildRun {
  std::vector<std::string> arguments;
  std::string verb;  // a failure says "cannot <verb> <subject>"
  std::string subject;
  fs::path log;  // gets the whole output of a failure
};

class BuildFailure : public Error {
 public:
  BuildFailure(std::string_view text, bool was_killed, bool was_refused)
      : Error(text), was_killed_(was_killed), was_refused_(was_refused) {}

  bool was_killed() const { return was_killed_; }
  /// False if the tool was killed, or if a step went without a file that it meant to write. The tool may then
  /// take half-done work for done.
  bool ended_in_order() const { return !was_killed_ && !was_refused_; }

 private:
  bool was_killed_;
  bool was_refused_;
};

/// Runs it confined and without a terminal, and shows its progress. Throws BuildFailure with the tool's
/// words.
void run_build_tool(const BuildRun& run, const Confinement& confinement);

/// CMAKE_BUILD_PARALLEL_LEVEL, or the number of cores that we may use.
int parallel_jobs();

}  // namespace cppbench::project
