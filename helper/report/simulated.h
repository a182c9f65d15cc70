#pragma once

#include <string>

#include "recording/simulation.h"
#include "support/json_fwd.h"

namespace cppbench::report {

/// "Simulated, with 32 KiB first-level and 8 MiB last-level caches". It goes with every modelled figure.
std::string simulation_label();

/// "1,000×, 12 L1 misses", where `executions` is the "×". What is rare is left out.
std::string simulated_phrase(const recording::SimulatedCost& cost, std::string_view executions);

Json simulated_to_json(const recording::SimulatedCost& cost);
recording::SimulatedCost simulated_from_json(const Json& json);

}  // namespace cppbench::report
