#include "workflow/timeline/rank_clocks.h"

#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "analysis/timeline/clock_fit.h"

namespace cppbench::workflow {
namespace {

/// The answer was given within half a round trip of that trip's middle.
analysis::timeline::Anchor anchor_of_reading(const device::ClockReading& reading) {
  const auto trip_ns = static_cast<std::uint64_t>(reading.round_trip_ns.value_or(0));
  return {reading.own_ns, reading.common_ns - trip_ns / 2, static_cast<double>(trip_ns)};
}

recording::trace::Rank aligned_by(const std::vector<device::ClockReading>& readings) {
  if (readings.empty()) return {};
  const device::ClockReading& first = readings.front();
  std::vector<analysis::timeline::Anchor> anchors;
  for (const device::ClockReading& reading : readings)
    if (reading.round_trip_ns) anchors.push_back(anchor_of_reading(reading));
  if (anchors.empty()) return {.clock = {first.own_ns, first.common_ns}, .error_ns = std::nullopt};

  const analysis::timeline::ClockFit fit(std::move(anchors));
  return {.clock = {first.own_ns, fit.to_ours(first.own_ns),
                    std::llround(1000 * fit.alignment().drift_ppm.value_or(0))},
          .error_ns = std::llround(fit.alignment().largest_error_ns)};
}

}  // namespace

std::vector<recording::trace::Rank> align_ranks(std::span<const device::Rank> ranks) {
  std::map<std::string, std::vector<device::ClockReading>> by_clock;
  for (const device::Rank& rank : ranks) {
    std::vector<device::ClockReading>& readings = by_clock[rank.clock];
    readings.insert(readings.end(), rank.readings.begin(), rank.readings.end());
  }
  std::vector<recording::trace::Rank> aligned;
  for (const device::Rank& rank : ranks)
    aligned.emplace_back(aligned_by(by_clock[rank.clock])).host = rank.host;
  return aligned;
}

}  // namespace cppbench::workflow
