#pragma once

#include <utility>
#include <vector>

#include "recording/simulation.h"
#include "symbols/symbolizer.h"

namespace cppbench::analysis {

/// One run, or one iteration of a case, on the model.
struct SimulatedRun {
  recording::SimulatedCost total;
  std::vector<std::pair<symbols::LocationId, recording::SimulatedCost>> instructions;
};

SimulatedRun locate_instructions(const recording::Simulation& simulation, double iterations,
                                 symbols::Symbolizer& symbolizer);

}  // namespace cppbench::analysis
