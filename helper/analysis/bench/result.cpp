#include "analysis/bench/result.h"

namespace cppbench::analysis {

const MetricValues* SideResult::find(std::string_view metric) const {
  for (const MetricValues& entry : metrics)
    if (entry.metric.name == metric) return &entry;
  return nullptr;
}

std::optional<double> SideResult::typical(std::string_view metric) const {
  const MetricValues* entry = find(metric);
  return entry != nullptr ? std::optional(entry->typical) : std::nullopt;
}

const PairedRatio* Comparison::find(std::string_view metric) const {
  for (const PairedRatio& ratio : ratios)
    if (ratio.metric == metric) return &ratio;
  return nullptr;
}

}  // namespace cppbench::analysis
