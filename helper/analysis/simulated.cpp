#include "analysis/simulated.h"

#include <algorithm>

#include "symbols/catalog.h"

namespace cppbench::analysis {

SimulatedRun locate_instructions(const recording::Simulation& simulation, double iterations,
                                 symbols::Symbolizer& symbolizer) {
  SimulatedRun run{simulation.total.divided_by(iterations)};
  symbols::Catalog& catalog = symbolizer.catalog();
  for (const auto& [path, instructions] : simulation.instructions) {
    if (!path.starts_with('/')) continue;
    // The samples know the same file with its build id, and must share its locations.
    const auto known = std::ranges::find(catalog.modules(), path, &symbols::Module::path);
    symbols::Module& module = known != catalog.modules().end() ? *known : catalog.module(path, "");
    for (const auto& [address, cost] : instructions)
      run.instructions.emplace_back(catalog.location_in(module, address), cost.divided_by(iterations));
  }
  return run;
}

}  // namespace cppbench::analysis
