#include "workflow/long_runs.h"

#include <algorithm>
#include <cmath>

#include "analysis/bench/comparison.h"
#include "analysis/bench/statistics.h"
#include "support/text.h"

namespace cppbench::workflow {

double long_run_seconds(const project::RunPlan& plan) {
  constexpr double kLongRunSeconds = 2;
  return std::min(kLongRunSeconds, plan.max_time_s);
}

bool outlasts_max_time(const project::RunPlan& plan, double process_ns) {
  return process_ns >= 1e9 * plan.max_time_s;
}

project::RunPlan plan_after(const FirstRun& first, project::RunPlan plan) {
  if (first.process_ns >= 1e9 * long_run_seconds(plan)) plan.warmups = 0;
  if (outlasts_max_time(plan, first.process_ns)) plan.fixed_runs = 1;
  return plan;
}

std::size_t fewest_starts(const project::RunPlan& plan, double process_ns, std::size_t sides) {
  const double in_time = std::ceil(1e9 * plan.max_time_s / (process_ns * static_cast<double>(sides)));
  const auto for_interval = static_cast<int>(analysis::fewest_for_interval(
      sides == 1 ? analysis::kMedianErrorRate : analysis::comparison_error_rate(1)));
  const int adaptive = std::min(
      std::max(for_interval, static_cast<int>(std::min<double>(in_time, plan.min_runs))), plan.max_runs);
  return sides * (plan.warmups + plan.fixed_runs.value_or(adaptive));
}

std::string announcement(double process_ns, std::size_t starts, const std::string& purposes) {
  const double seconds = std::ceil(process_ns * static_cast<double>(starts) / 1e9);
  return fmt::format(
      "One run takes {}. Still to come: {} ({}), in {} or more", format_duration(process_ns),
      counted_noun(starts, "run"), purposes,
      seconds < 120 ? fmt::format("{} s", seconds) : fmt::format("{:.0f} minutes", seconds / 60));
}

}  // namespace cppbench::workflow
