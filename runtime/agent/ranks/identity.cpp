#include "agent/ranks/identity.h"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "agent/system.h"

namespace cppbench::agent {
namespace {

struct RankVariables {
  const char* rank;
  const char* count;
  const char* count_on_host;
};

/// Slurm comes last, because an mpiexec that runs in its job uses it to start one proxy on each host.
constexpr RankVariables kRankVariables[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_SIZE"},
    {"PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS"},
    {"PMIX_RANK", nullptr, nullptr},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", nullptr}};

std::optional<int> number_in_variable(const char* name) {
  const char* value = name != nullptr ? std::getenv(name) : nullptr;
  return value != nullptr ? std::optional(static_cast<int>(leading_number(value))) : std::nullopt;
}

}  // namespace

RankIdentity own_rank() {
  for (const RankVariables& names : kRankVariables) {
    const std::optional<int> rank = number_in_variable(names.rank);
    if (!rank) continue;
    const std::optional<int> count = number_in_variable(names.count);
    const auto cpus = static_cast<int>(sysconf(_SC_NPROCESSORS_CONF));
    return {*rank, count,
            number_in_variable(names.count_on_host).value_or(std::min(count.value_or(cpus), cpus))};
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
