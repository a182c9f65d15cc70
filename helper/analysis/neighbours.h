#pragma once

#include "analysis/profile.h"

namespace cppbench::analysis {

/// A function's dealings with one other.
struct Neighbour {
  std::uint32_t function = 0;
  std::optional<double> calls;
  Cost total;  // spent in the one that is called, and below it
};

/// Each list has the heaviest first.
struct Neighbours {
  std::vector<Neighbour> callers;
  /// The user's functions from which it is reached. Empty where they are its callers.
  std::vector<Neighbour> user_callers;
  std::vector<Neighbour> callees;
};

Neighbours neighbours_of(const Profile& profile, std::uint32_t function);

}  // namespace cppbench::analysis
