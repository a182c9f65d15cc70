#include "recording/trace/hook_costs.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "recording/trace/lane_source.h"

namespace cppbench::recording::trace {
namespace {

constexpr std::size_t kRepeats = format::trace::kCalibrationRepeats;
constexpr std::size_t kEndsInRound = 2 * kRepeats + 1;
constexpr std::size_t kMostRounds = 1000;

/// The ends of the lane's calls and zones.
std::vector<Event> calibration_ends(const Trace& trace, const Part& part, const Lane& lane) {
  MergeState merge(trace);
  LaneSource source(lane, part, merge);
  EventBatch batch;
  std::vector<Event> ends;
  for (bool more = true; more && ends.size() < kMostRounds * kEndsInRound; batch.clear()) {
    more = source.read(batch, std::numeric_limits<std::uint64_t>::max()).has_value();
    for (const Event& event : batch.events()) {
      if (event.kind == EventKind::leave || event.kind == EventKind::zone_end) ends.push_back(event);
    }
  }
  return ends;
}

double mean_spacing(std::span<const Event> events) {
  return static_cast<double>(events.back().time_ns - events.front().time_ns) /
         static_cast<double>(events.size() - 1);
}

/// Means, since one call may be shorter than a tick.
HookCosts costs_in_round(std::span<const Event> round) {
  const std::span<const Event> calls = round.first(kRepeats);
  const auto add_value = [](double sum, const Event& event) { return sum + event.value; };
  HookCosts costs;
  costs.call = mean_spacing(calls);
  costs.inside_call = std::accumulate(calls.begin(), calls.end(), 0.0, add_value) / kRepeats;
  costs.left_out_call = std::max(0.0, round[kRepeats].value - costs.inside_call) / kRepeats;
  costs.marker = mean_spacing(round.last(kRepeats)) / 2;
  return costs;
}

/// The median passes over rounds that met an interrupt or a cold cache.
double median_cost(std::vector<HookCosts>& rounds, double HookCosts::*cost) {
  const auto middle = rounds.begin() + static_cast<std::ptrdiff_t>(rounds.size() / 2);
  std::nth_element(rounds.begin(), middle, rounds.end(),
                   [&](const HookCosts& left, const HookCosts& right) { return left.*cost < right.*cost; });
  return (*middle).*cost;
}

}  // namespace

std::optional<HookCosts> measure_hook_costs(const Trace& trace, const Part& part, const Lane& calibration) {
  const std::vector<Event> ends = calibration_ends(trace, part, calibration);
  std::vector<HookCosts> rounds;
  for (std::size_t first = 0; first + kEndsInRound <= ends.size(); first += kEndsInRound) {
    rounds.push_back(costs_in_round(std::span(ends).subspan(first, kEndsInRound)));
  }
  if (rounds.empty()) return std::nullopt;
  HookCosts costs;
  for (const auto cost :
       {&HookCosts::call, &HookCosts::inside_call, &HookCosts::left_out_call, &HookCosts::marker}) {
    costs.*cost = median_cost(rounds, cost);
  }
  costs.inside_call = std::min(costs.inside_call, costs.call);
  return costs;
}

}  // namespace cppbench::recording::trace
