#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "support/files.h"

namespace cppbench::project {

/// The world in which a project's CMake code and build run.
struct Confinement {
  std::vector<std::string> environment;  // all of it
  std::vector<std::string> writable;     // folders, with links resolved
  std::vector<std::string> unreadable;   // files and folders, with links resolved
  fs::path refusal_log;

  std::string pack() const;
  static Confinement unpack(std::string_view text);
};

/// Something that a confined process tried to change, and could not.
struct Refusal {
  pid_t step = 0;    // the session of the step after a link that tried it, or 0
  std::string path;  // or "the network"
};

std::string pack_refusal(const Refusal& refusal);
std::vector<Refusal> read_refusals(const fs::path& log);
/// The paths that were refused to any process but a step after a link, each once, from entry `first` on.
std::vector<std::string> refused_writes(const fs::path& log, std::size_t first = 0);

// What the processes of a confined build find in their environment.
inline constexpr const char* kRefusalLogVariable = "_CPPBENCH_REFUSALS";  // unset if refusals cannot be seen
inline constexpr const char* kLandlockVariable = "_CPPBENCH_LANDLOCK";    // unset if the kernel has none
inline constexpr const char* kStepVariable = "_CPPBENCH_AFTER_LINK";

}  // namespace cppbench::project
