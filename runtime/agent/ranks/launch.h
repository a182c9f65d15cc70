#pragma once

#include <optional>
#include <vector>

#include "agent/passes/passes.h"

namespace cppbench::agent {

/// One start of a launcher; see format/ranks.h.
struct Launched {
  format::Message run{"run"};          // for the helper
  std::vector<format::Message> ranks;  // the replies of those that left one
  bool has_failed = false;
};

/// Has each rank of the program serve the request once. `number` names the launch's folder in the job's.
Launched launch_ranks(const Job& job, const Program& launcher, const format::Message& request, int number);

}  // namespace cppbench::agent
