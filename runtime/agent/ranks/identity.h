#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cppbench::agent {

/// What the launcher has told this process. One that says nothing has started the only rank.
struct RankIdentity {
  int rank = 0;
  std::optional<int> count = 1;  // some launchers do not tell
  int count_on_host = 1;         // a guess, unless the launcher tells
};
RankIdentity own_rank();

/// Removes a rank that we have inherited, as inside a Slurm job, which a launcher might hand on as its own.
void forget_own_rank(std::vector<std::string>& environment);

}  // namespace cppbench::agent
