#include "report/simulated.h"

#include "analysis/profile.h"
#include "support/json.h"
#include "support/text.h"

namespace cppbench::report {

std::string simulation_label() {
  return fmt::format("Simulated, with {} KiB first-level and {} MiB last-level caches",
                     analysis::kSimulatedL1Bytes >> 10, analysis::kSimulatedLastLevelBytes >> 20);
}

std::string simulated_phrase(const recording::SimulatedCost& cost, std::string_view executions) {
  if (cost.executions == 0) return "";
  std::string text = format_quantity(cost.executions) + std::string(executions);
  for (const auto& [amount, words] :
       {std::pair(cost.l1_misses, "L1 misses"), std::pair(cost.ll_misses, "LL misses"),
        std::pair(cost.mispredictions, "mispredicted")}) {
    // Every instruction is fetched, and every loop left, once in a while.
    if (amount > 1 && amount >= cost.executions / 1000)
      text += fmt::format(", {} {}", format_quantity(amount), words);
  }
  return text;
}

Json simulated_to_json(const recording::SimulatedCost& cost) {
  return {{"executions", json_number(cost.executions)},
          {"l1_misses", json_number(cost.l1_misses)},
          {"ll_misses", json_number(cost.ll_misses)},
          {"mispredictions", json_number(cost.mispredictions)}};
}

recording::SimulatedCost simulated_from_json(const Json& json) {
  return {json.at("executions"), json.at("l1_misses"), json.at("ll_misses"), json.at("mispredictions")};
}

}  // namespace cppbench::report
