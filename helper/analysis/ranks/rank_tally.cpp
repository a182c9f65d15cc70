#include "analysis/ranks/rank_tally.h"

#include <string_view>

#include "support/text.h"
#include "symbols/names/origin.h"

namespace cppbench::analysis {
namespace {

/// Each function of the interface has a second name that begins with P, and either may be the one we found.
std::optional<std::string> name_in_mpi_interface(const symbols::Function& function) {
  std::string_view name = function.name;
  if (starts_with_any(name, {"PMPI_", "pmpi_"})) name.remove_prefix(1);
  const bool is_in_library = symbols::is_mpi_module(function.module);
  if (is_in_library ? starts_with_any(name, {"MPI_", "mpi_"})
                    : function.file.empty() && name.starts_with("MPI_"))
    return std::string(name.substr(0, name.find_first_of("@(")));
  return is_in_library ? std::optional<std::string>("[elsewhere in MPI]") : std::nullopt;
}

}  // namespace

StackOwner owner_of_stack(std::span<const symbols::LocationId> locations, symbols::Symbolizer& symbolizer) {
  StackOwner owner;
  for (auto location = locations.rbegin(); location != locations.rend(); ++location) {
    for (const symbols::FunctionId id : symbolizer.functions_at(*location)) {
      const symbols::Function& function = symbolizer.function(id);
      if (const auto call = name_in_mpi_interface(function)) return {owner.function, *call};
      if (function.origin == symbols::Origin::user) owner.function = id;
    }
  }
  return owner;
}

void RankTally::add_sample(const StackOwner& owner, std::uint64_t weight) {
  ++samples;
  sampled += weight;
  (owner.mpi_call.empty() ? computing : in_mpi[owner.mpi_call]) += weight;
  if (owner.mpi_call.empty() && owner.function) by_function[*owner.function] += weight;
}

void RankTally::add_wait(const StackOwner& owner, std::uint64_t duration_ns) {
  if (!owner.mpi_call.empty()) blocked_in_mpi[owner.mpi_call] += duration_ns;
}

RankTally& RankTally::operator+=(const RankTally& more) {
  samples += more.samples;
  sampled += more.sampled;
  computing += more.computing;
  for (const auto& [function, weight] : more.by_function) by_function[function] += weight;
  for (const auto& [call, weight] : more.in_mpi) in_mpi[call] += weight;
  for (const auto& [call, duration_ns] : more.blocked_in_mpi) blocked_in_mpi[call] += duration_ns;
  return *this;
}

}  // namespace cppbench::analysis
