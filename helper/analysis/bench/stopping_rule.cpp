#include "analysis/bench/stopping_rule.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/bench/gate.h"
#include "analysis/bench/statistics.h"

namespace cppbench::analysis {
namespace {

// A large change need not be known to the last percent.
constexpr double kWantedShareOfChange = 0.1;

// This share of the error rate that is left at MAX_TIME is saved for overtime, which few comparisons need.
constexpr double kShareKeptForOvertime = 0.25;

bool is_decided(Standing standing) { return standing == Standing::within || standing == Standing::exceeded; }

}  // namespace

StoppingRule::StoppingRule(const project::RunPlan& plan, project::Gate gate, Metrics gated,
                           std::optional<double> error_rate)
    : plan_(plan),
      gate_(std::move(gate)),
      gated_(std::move(gated)),
      error_rate_(error_rate),
      most_rounds_(std::max(plan.fixed_runs.value_or(plan.max_runs), 1)),
      next_look_(plan.fixed_runs ? most_rounds_ : std::clamp<std::size_t>(plan.min_runs, 1, most_rounds_)),
      final_error_rate_(error_rate.value_or(kMedianErrorRate)),
      deadline_s_(plan.max_time_s),
      overtime_s_(error_rate ? plan.overtime_s : 0) {
  int looks = 0;
  for (std::size_t rounds = next_look_; rounds < most_rounds_; rounds = look_after(rounds)) ++looks;
  if (error_rate_ && looks > 0) look_error_rate_ = *error_rate_ / 2 / looks;
}

std::optional<StopCause> StoppingRule::check(Runs candidate, Runs baseline, double seconds) {
  const std::size_t rounds = candidate.size();
  if (plan_.fixed_runs) return rounds >= most_rounds_ ? std::optional(StopCause::fixed_runs) : std::nullopt;
  if (rounds >= most_rounds_) return StopCause::run_limit;
  if (seconds >= deadline_s_ && rounds >= fewest_rounds())
    return begin_overtime(candidate, baseline, seconds) ? std::nullopt : std::optional(StopCause::time_limit);
  if (rounds < next_look_) return std::nullopt;

  last_look_ = rounds;
  next_look_ = std::min(look_after(rounds), most_rounds_);
  if (!error_rate_) return median_is_settled(candidate) ? std::optional(StopCause::precision) : std::nullopt;
  if (comparison_is_settled(candidate, baseline) && budget_is_settled(candidate)) {
    final_error_rate_ = look_error_rate_;
    return StopCause::verdict;
  }
  // A look with too few pairs for an interval could not have erred.
  if (rounds >= fewest_for_interval(look_error_rate_)) final_error_rate_ -= look_error_rate_;
  look_error_rate_ = std::min(look_error_rate_, final_error_rate_ / 4);
  return std::nullopt;
}

bool StoppingRule::begin_overtime(Runs candidate, Runs baseline, double seconds) {
  const double overtime_s = std::exchange(overtime_s_, 0);
  const double kept = kShareKeptForOvertime * final_error_rate_;
  const double rounds_at_end = static_cast<double>(candidate.size()) * (deadline_s_ + overtime_s) / seconds;
  if (seconds >= deadline_s_ + overtime_s || rounds_at_end < static_cast<double>(fewest_for_interval(kept)))
    return false;
  // With the fewest pairs that give an interval, none of the rate can be spared, and this look is passed
  // over.
  if (candidate.size() >= fewest_for_interval(final_error_rate_ - kept)) {
    final_error_rate_ -= kept;
    if (is_decided(worst_standing(rule_on_metrics(candidate, baseline, gate_, gated_, final_rule()))))
      return false;
    final_error_rate_ = kept;
  }
  look_error_rate_ = std::min(look_error_rate_, final_error_rate_ / 4);
  deadline_s_ += overtime_s;
  is_in_overtime_ = true;
  return true;
}

std::size_t StoppingRule::batch_limit(std::size_t rounds, double seconds) const {
  if (rounds == 0) return 1;
  return std::max(std::min(next_look_, rounds_in_time(rounds, seconds)), rounds + 1) - rounds;
}

std::size_t StoppingRule::expected_rounds(std::size_t rounds, double seconds) const {
  // An interval narrows with the square root of the number of rounds.
  const double for_width = static_cast<double>(last_look_) * excess_width_ * excess_width_;
  const auto wanted = static_cast<std::size_t>(std::min(for_width, static_cast<double>(most_rounds_)));
  return std::max(rounds, std::min(std::max(next_look_, wanted), rounds_in_time(rounds, seconds)));
}

RatioRule StoppingRule::final_rule() const { return rule_with(final_error_rate_); }

BenchResult StoppingRule::conclude(const Rounds& warmups, const Rounds& rounds, const Metrics& metrics,
                                   StopCause stopped_by) const {
  BenchResult result{.narrowed = rounds.candidate.front().narrowed, .plan = plan_, .stopped_by = stopped_by};
  result.candidate =
      summarize_runs(warmups.candidate, rounds.candidate, metrics, plan_.precision_percent, stopped_by);
  if (error_rate_) {
    Comparison& comparison = result.comparison.emplace();
    comparison.baseline_first = rounds.baseline_first;
    comparison.layouts = rounds.layouts;
    comparison.baseline =
        summarize_runs(warmups.baseline, rounds.baseline, metrics, plan_.precision_percent, stopped_by);
    for (const Metric& metric : metrics) {
      if (metric.reach < Reach::compared) continue;
      if (auto ratio = compare_metric(rounds.candidate, rounds.baseline, metric, final_rule()))
        comparison.ratios.push_back(std::move(*ratio));
    }
  }
  const std::size_t pairs_needed = !gated_.empty() && std::ranges::all_of(gated_, &Metric::is_exact)
                                       ? 1
                                       : fewest_for_interval(error_rate_.value_or(kMedianErrorRate));
  Metrics judged = gated_;
  if (rounds.candidate.size() < pairs_needed) std::erase_if(judged, std::not_fn(&Metric::is_exact));
  std::vector<Ruling> rulings;
  if (error_rate_) rulings = rule_on_metrics(rounds.candidate, rounds.baseline, gate_, judged, final_rule());
  result.gate = judge_gate(result, gate_, rulings, pairs_needed);
  return result;
}

bool StoppingRule::median_is_settled(Runs candidate) {
  const std::vector<double> series = column_of(candidate, kTime);
  excess_width_ = 100 * series_interval(series, kMedianErrorRate).relative_radius() / plan_.precision_percent;
  return !instability_of(series, plan_.precision_percent);
}

bool StoppingRule::comparison_is_settled(Runs candidate, Runs baseline) {
  if (candidate.size() < fewest_for_interval(look_error_rate_)) return false;
  const std::vector<Ruling> rulings =
      rule_on_metrics(candidate, baseline, gate_, gated_, rule_with(look_error_rate_));
  const Standing worst = worst_standing(rulings);
  if (is_in_overtime_) return is_decided(worst);
  bool is_clear = true;
  excess_width_ = 0;
  for (const auto& [metric, change, standing, finding] : rulings) {
    // Once the gate has failed, only what failed it needs to be known well.
    const bool is_wanted = worst == Standing::exceeded ? standing == worst : metric.gating != Gating::guarded;
    if (!is_wanted || !change.ci_low) continue;
    is_clear &= change.verdict != Verdict::inconclusive;
    const double radius = std::log(*change.ci_high / *change.ci_low) / 2;
    const double wanted =
        std::max(plan_.precision_percent / 100, kWantedShareOfChange * std::abs(std::log(change.ratio)));
    // A change from or to zero has no relative width.
    if (std::isfinite(radius / wanted)) excess_width_ = std::max(excess_width_, radius / wanted);
  }
  return is_decided(worst) && is_clear && excess_width_ <= 1;
}

bool StoppingRule::budget_is_settled(Runs candidate) const {
  if (!gate_.max_median_ns) return true;
  const std::vector<double> series = column_of(candidate, kTime);
  const MedianInterval interval = series_interval(series, kMedianErrorRate);
  return interval.high <= *gate_.max_median_ns || interval.low > *gate_.max_median_ns ||
         !instability_of(series, plan_.precision_percent);
}

RatioRule StoppingRule::rule_with(double error_rate) const {
  return {.error_rate = error_rate,
          .confidence = 1 - error_rate_.value_or(kMedianErrorRate),
          .precision_percent = plan_.precision_percent};
}

// Each look of a comparison costs some of the error rate, so they are fewer than the checks of a median.
std::size_t StoppingRule::look_after(std::size_t rounds) const {
  return error_rate_ ? rounds + std::max<std::size_t>(4, rounds / 3) : next_stability_check(rounds);
}

std::size_t StoppingRule::fewest_rounds() const { return fewest_for_interval(final_error_rate_); }

// The number of rounds at which the time limit will end the measurement, at the pace so far.
std::size_t StoppingRule::rounds_in_time(std::size_t rounds, double seconds) const {
  if (plan_.fixed_runs || seconds <= 0) return most_rounds_;
  const double in_time = std::ceil(static_cast<double>(rounds) * deadline_s_ / seconds);
  return std::max(fewest_rounds(),
                  static_cast<std::size_t>(std::min(in_time, static_cast<double>(most_rounds_))));
}

}  // namespace cppbench::analysis
