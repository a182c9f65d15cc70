#include "agent/ranks/identity.h"

#include <algorithm>
#include <cstdlib>

#include "agent/system.h"

namespace cppbench::agent {
namespace {

struct RankVariables {
  const char* rank;
  const char* count;
};

/// Slurm comes last, because an mpiexec that runs in its job uses it to start one proxy on each host.
constexpr RankVariables kRankVariables[] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                            {"PMI_RANK", "PMI_SIZE"},
                                            {"PMIX_RANK", "PMIX_SIZE"},
                                            {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"}};

std::optional<int> number_in_variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::optional(static_cast<int>(leading_number(value))) : std::nullopt;
}

}  // namespace

RankIdentity own_rank() {
  for (const RankVariables& names : kRankVariables) {
    if (const std::optional<int> rank = number_in_variable(names.rank))
      return {*rank, number_in_variable(names.count)};
  }
  return {};
}

void forget_own_rank(std::vector<std::string>& environment) {
  for (const RankVariables& names : kRankVariables) {
    const auto sets_rank = [&](const std::string& entry) {
      return entry.rfind(std::string(names.rank) + '=', 0) == 0;
    };
    environment.erase(std::remove_if(environment.begin(), environment.end(), sets_rank), environment.end());
  }
}

}  // namespace cppbench::agent
