#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace cppbench::recording {

/// What instructions did on a model of a machine. The executions and the jumps are exact.
struct SimulatedCost {
  double executions = 0;
  double l1_misses = 0;  // of data, and of the instructions themselves
  double ll_misses = 0;
  double mispredictions = 0;
  double jumps = 0;  // that were taken

  SimulatedCost& operator+=(const SimulatedCost& more);
  SimulatedCost divided_by(double divisor) const;
};

struct Simulation {
  /// By the path of a binary, and the address in it. Code that the simulator cannot place has the path "???".
  std::map<std::string, std::map<std::uint64_t, SimulatedCost>> instructions;
  SimulatedCost total;
  std::size_t parts = 0;

  Simulation& operator+=(const Simulation& more);
};

/// Adds up those parts of callgrind's output that a call of the function `trigger` ended. It has positions by
/// instruction alone, and nothing in it is compressed.
Simulation read_callgrind_parts(std::string_view output, std::string_view trigger);

}  // namespace cppbench::recording
