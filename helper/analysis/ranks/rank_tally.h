#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "symbols/symbolizer.h"

namespace cppbench::analysis {

/// Whose time a stack is: a call of MPI, or else the nearest function of the user's.
struct StackOwner {
  std::optional<symbols::FunctionId> function;
  std::string mpi_call;  // empty outside MPI

  bool is_mpis_own_thread() const { return !mpi_call.empty() && !function; }
};

/// `locations` go leaf first.
StackOwner owner_of_stack(std::span<const symbols::LocationId> locations, symbols::Symbolizer& symbolizer);

/// What one rank has of a recording's samples and waits, over all its runs. Stacks are kept once for the
/// whole job, so that memory does not follow the number of ranks.
struct RankTally {
  std::string host;
  std::uint64_t samples = 0;
  std::uint64_t sampled = 0;  // their weight, as are the amounts below
  std::uint64_t computing = 0;
  std::map<symbols::FunctionId, std::uint64_t> by_function;
  std::map<std::string, std::uint64_t> in_mpi;
  std::map<std::string, std::uint64_t> blocked_in_mpi;  // in nanoseconds

  void add_sample(const StackOwner& owner, std::uint64_t weight);
  void add_wait(const StackOwner& owner, std::uint64_t duration_ns);
  RankTally& operator+=(const RankTally& more);
};

}  // namespace cppbench::analysis
