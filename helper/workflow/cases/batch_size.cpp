#include "workflow/cases/batch_size.h"

#include <algorithm>
#include <cmath>

#include "support/warnings/cases.h"

namespace cppbench::workflow {
namespace {

using format::cases::Batch;
using recording::LoggedCase;

// The shortest is tens of thousands of times the clock's cost. Short batches are seldom interrupted, and keep
// the two runs of a pair close together.
constexpr double kShortestBatchNs = 1e6;
constexpr double kLongestBatchNs = 10e6;

// A calibration goes on to this many times the wanted length, to see whether the case gets faster still.
constexpr double kSettlingFactor = 4;
constexpr double kSettledRatio = 1.03;

// Threads leave their barrier some tens of microseconds apart, and contend only once all have.
constexpr double kThreadedBatchNs = 20e6;

// Set-up leaves the caches in a state that the harness's own, long batch does not feel.
constexpr double kLongestBatchForSetUpNs = 50e6;

// Google Benchmark, too, would report an iteration of this length cold.
constexpr double kLongestWarmUpNs = 500e6;

double pace_of(const Batch& batch) {
  return format::cases::paced_ns(batch) / static_cast<double>(batch.asked);
}

/// What a batch costs however short it is.
double set_up_ns(const LoggedCase& calibration) {
  double least = calibration.batches.front().whole_ns;
  for (const Batch& batch : calibration.batches) least = std::min(least, batch.whole_ns - batch.loop_ns);
  return std::max(least, 0.0);
}

/// Whether caches or branch predictors were still learning after one batch of the usual length.
bool settles_slowly(const LoggedCase& calibration) {
  const std::vector<Batch>& trials = calibration.batches;
  if (trials.size() < 2) return false;
  const Batch& shorter = trials[trials.size() - 2];
  const bool is_near_clock = format::cases::paced_ns(shorter) < kShortestBatchNs / 10;
  return !is_near_clock && pace_of(shorter) > kSettledRatio * pace_of(trials.back());
}

bool first_iteration_is_slow(const LoggedCase& calibration) {
  if (calibration.warm_ups.empty()) return false;
  const double pace_ns = pace_of(calibration.batches.back());
  return pace_ns < kLongestWarmUpNs ? pace_of(calibration.warm_ups.front()) > 1.01 * pace_ns
                                    : pace_of(calibration.warm_ups.front()) > 2 * pace_ns;
}

/// A body may go round a cycle of inputs. A number with many divisors takes whole cycles, so that the time
/// and the calls of an iteration are their exact means.
std::uint64_t with_many_divisors(double iterations) {
  std::uint64_t unit = 1;
  for (const std::uint64_t larger : {2, 4, 12, 60, 240, 1200, 19200}) {
    if (static_cast<double>(2 * larger) <= iterations) unit = larger;
  }
  const double most = static_cast<double>(format::cases::kMostIterations);
  return unit *
         std::max<std::uint64_t>(1, std::llround(std::min(iterations, most) / static_cast<double>(unit)));
}

double iterations_for(const LoggedCase& calibration, double batch_ns) {
  double pace_ns = pace_of(calibration.batches.back());
  // The last trial may have been interrupted.
  for (const Batch& trial : calibration.batches) pace_ns = std::min(pace_ns, pace_of(trial));
  batch_ns = std::max(batch_ns, std::min(set_up_ns(calibration), kLongestBatchForSetUpNs));
  return pace_ns > 0 ? batch_ns / pace_ns : static_cast<double>(calibration.batches.back().asked);
}

bool is_empty_loop(const LoggedCase& calibration) {
  const Batch& last = calibration.batches.back();
  return last.loop_ns > 0 && last.loop_ns / static_cast<double>(last.asked) < 1.2 * calibration.empty_loop_ns;
}

}  // namespace

double wanted_batch_ns(double max_time_s, std::size_t cases) {
  constexpr double kBatchesOfEach = 200;
  return std::clamp(1e9 * max_time_s / kBatchesOfEach / static_cast<double>(cases), kShortestBatchNs,
                    kLongestBatchNs);
}

format::cases::Order calibration_order(const format::cases::Order& earlier, double wanted_ns) {
  return {.id = earlier.id,
          .iterations = earlier.iterations,
          .wanted_ns = static_cast<std::uint64_t>(kSettlingFactor * wanted_ns),
          .task = format::cases::Task::calibrate};
}

bool orders_longer_trial(Case& calibrated, const BySide<LoggedCase>& calibrations) {
  // A launch takes far longer than a trial, so the steps are larger than those of a single process.
  constexpr double kMostGrowth = 1000;
  bool is_ordered = false;
  for (const project::Side side : kSides) {
    if (!calibrated.sides[side]) continue;
    format::cases::Order& order = calibrated.sides[side]->order;
    const Batch& last = calibrations[side].batches.back();
    const double growth = static_cast<double>(order.wanted_ns) / std::max(format::cases::paced_ns(last), 1.0);
    const bool is_fixed_by_harness = last.asked != std::max<std::uint64_t>(order.iterations, 1);
    if (growth <= 2 || is_fixed_by_harness || last.asked >= format::cases::kMostIterations) continue;
    order.iterations =
        std::min(static_cast<std::uint64_t>(static_cast<double>(last.asked) * std::min(growth, kMostGrowth)),
                 format::cases::kMostIterations);
    is_ordered = true;
  }
  return is_ordered;
}

void size_batches(Case& sized, const BySide<LoggedCase>& calibrations, double wanted_ns) {
  const LoggedCase& candidate = calibrations.candidate;
  const LoggedCase& baseline = sized.is_paired() ? calibrations.baseline : candidate;
  const bool is_slow_to_settle = settles_slowly(candidate) && settles_slowly(baseline);
  double batch_ns = is_slow_to_settle ? kSettlingFactor * wanted_ns : wanted_ns;
  if (sized.has_threads) batch_ns = std::max(batch_ns, kThreadedBatchNs);

  // An iteration's cost may depend on how many went before, so the sides make the same number, unless one of
  // them would then take far too long.
  const BySide<double> own{iterations_for(candidate, batch_ns), iterations_for(baseline, batch_ns)};
  const auto [fewer, more] = std::minmax(own.candidate, own.baseline);
  for (const project::Side side : kSides) {
    if (!sized.sides[side]) continue;
    const std::uint64_t iterations =
        with_many_divisors(more <= 10 * fewer ? std::sqrt(fewer * more) : own[side]);
    std::uint64_t warm_up = is_slow_to_settle ? iterations : (iterations + 7) / 8;
    if (iterations == 1 && !first_iteration_is_slow(candidate) && !first_iteration_is_slow(baseline))
      warm_up = 0;

    CaseSide& part = *sized.sides[side];
    part.order = {.id = part.order.id,
                  .iterations = iterations,
                  .warmup_iterations = warm_up,
                  .batches = 1,
                  .task = format::cases::Task::measure};
    const Batch& last = calibrations[side].batches.back();
    part.cost_ns = 2 * set_up_ns(calibrations[side]) +
                   static_cast<double>(iterations + warm_up) * last.loop_ns / static_cast<double>(last.asked);
  }
  sized.is_empty_loop = is_empty_loop(candidate);
  if (sized.is_empty_loop) sized.warnings.push_back(warnings::kEmptyLoop());
}

}  // namespace cppbench::workflow
