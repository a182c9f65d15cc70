#pragma once

#include <string>
#include <vector>

#include "agent/system.h"

namespace cppbench::agent {

/// Processes that a program started, and that were still running when it ended.
struct Leftovers {
  Nanoseconds outlived = 0;  // by those that are forks of it
  bool has_others = false;
};

/// Waits a short while for the program's forks, since workers end a moment after their parent and a daemon
/// does not. `strangers` are children of ours that the program did not start.
Leftovers await_leftovers(const std::string& executable, const std::vector<pid_t>& strangers,
                          Nanoseconds ended);

}  // namespace cppbench::agent
