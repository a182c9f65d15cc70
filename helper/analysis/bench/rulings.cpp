#include "analysis/bench/rulings.h"

#include <algorithm>
#include <cmath>

#include "analysis/bench/statistics.h"
#include "analysis/bench/tail.h"
#include "support/error.h"
#include "support/text.h"
#include "support/warnings/heap.h"
#include "support/warnings/timing.h"

namespace cppbench::analysis {
namespace {

// The floor of a secondary time, such as start-up, is at least this share of the measured time, so that a few
// milliseconds never fail a long program.
constexpr double kFloorShareOfTime = 0.01;

// More CPU time is paid for by an elapsed time that fell by this share of its rise, or by MAX_REGRESSION.
constexpr double kGainThatPaysForCpu = 0.1;

constexpr double kChanceThatLeavesTailOpen = 0.07;
constexpr double kShareOfSlowRunsThatHints = 0.04;

struct Limit {
  double percent = 0;
  std::string words;
};

/// "slowdown", "rise in peak memory" or "fall in requests"
std::string regression_noun(const Metric& metric) {
  if (metric.name == kTime) return "slowdown";
  return (metric.better == Better::lower ? "rise in " : "fall in ") + metric.title;
}

std::string value_of(Runs runs, const Metric& exact) {
  return format_value(runs.front().readings.at(exact.name).value, exact.unit);
}

class Judge {
 public:
  Judge(Runs candidate, Runs baseline, const project::Gate& gate, const RatioRule& rule)
      : candidate_(candidate),
        baseline_(baseline),
        gate_(gate),
        rule_(rule),
        time_(compare_metric(candidate, baseline, standard_metrics().front(), rule).value()),
        time_ns_(median_of(column_of(baseline, kTime))) {}

  std::optional<Ruling> rule_on(const Metric& metric) const {
    const auto change = metric.name == kTime ? time_ : compare_metric(candidate_, baseline_, metric, rule_);
    if (metric.is_exact() && !same_region(candidate_, baseline_))
      return Ruling{.metric = metric, .finding = warnings::kOtherRegions(metric.title)};
    if (!change && !is_unasked())
      fail("GATE names {}, which the runs do not give on this machine", metric.name);
    // The CPU time is that of the whole process, with the parts that the program asked to leave out.
    if (!change || (metric.name == kCpuTime && is_unasked() && is_narrowed())) return std::nullopt;
    Ruling ruling{metric, *change};
    if (metric.typical == Typical::tail) {
      rule_on_tail(ruling);
    } else {
      rule_on_interval(ruling);
    }
    if (metric.name == kCpuTime && is_unasked()) weigh_against_time(ruling);
    return ruling;
  }

  /// A slower program also uses more CPU time and has a longer tail and load, and that is one finding.
  bool follows_from_time(const Ruling& ruling) const {
    const bool grows_with_time =
        ruling.metric.name == kCpuTime || ruling.metric.name == kTail || ruling.metric.name == kLoadLength;
    return is_unasked() && grows_with_time &&
           ruling.change.ci_low.value_or(ruling.change.ratio) <=
               *time_.ci_high * (1 + percent_limit_of(ruling.metric).percent / 100);
  }

  /// A client that runs for a fixed time gets more work out of a better server, which is then busier.
  bool serves_more_in_same_time(const Metrics& gated) const {
    if (!is_unasked() || !candidate_.front().load) return false;
    const auto has_improved = [&](const Metric& metric) {
      if (metric.gating != Gating::leading || metric.name == kTime) return false;
      const auto change = compare_metric(candidate_, baseline_, metric, rule_);
      return change && change->verdict == Verdict::faster;
    };
    const double longer =
        median_of(column_of(candidate_, kProcessTime)) / median_of(column_of(baseline_, kProcessTime));
    return 100 * (longer - 1) <= gate_.max_regression_percent && std::ranges::any_of(gated, has_improved);
  }

 private:
  bool is_unasked() const { return gate_.metrics.empty(); }
  bool is_narrowed() const {
    return !candidate_.front().load && (candidate_.front().narrowed || baseline_.front().narrowed);
  }

  Limit percent_limit_of(const Metric& metric) const {
    if (metric.unit == Unit::bytes && metric.gating == Gating::guarded) {
      return {gate_.max_memory_regression_percent,
              fmt::format("MAX_MEMORY_REGRESSION is {}%", gate_.max_memory_regression_percent)};
    }
    if (metric.typical == Typical::tail && gate_.max_regression_percent < kLeastTailPercent)
      return {kLeastTailPercent, fmt::format("its limit is {}%", kLeastTailPercent)};
    return {gate_.max_regression_percent, fmt::format("MAX_REGRESSION is {}%", gate_.max_regression_percent)};
  }

  double floor_of(const Metric& metric) const {
    if (!baseline_.front().readings.contains(kProcessTime)) return 0;
    // Whoever marks a region, or asks for the time by name, means it however short it is.
    if (metric.name == kTime) return is_unasked() && !is_narrowed() ? metric.floor : 0;
    return std::max(metric.floor, metric.unit == Unit::nanoseconds ? kFloorShareOfTime * time_ns_ : 0);
  }

  Limit limit_of(const Metric& metric, double before) const {
    Limit limit = percent_limit_of(metric);
    const double floor = floor_of(metric);
    const double percent = 100 * floor / std::max(before, metric.resolution);
    if (floor == 0 || percent <= limit.percent) return limit;
    return {percent, fmt::format("the least that counts is {}, or {:.1f}%", format_value(floor, metric.unit),
                                 percent)};
  }

  void rule_on_interval(Ruling& ruling) const {
    const Metric& metric = ruling.metric;
    const PairedRatio& change = ruling.change;
    const Limit limit = limit_of(metric, median_of(compared_values(candidate_, baseline_, metric).second));
    const std::string noun = regression_noun(metric);
    const auto [at_least, at_most] = worsening_of(change, metric.better);
    if (100 * at_least > limit.percent) {
      ruling.standing = Standing::exceeded;
      ruling.finding = std::isinf(at_least) ? warnings::kRegressionFromZero(noun)
                                            : warnings::kRegression(noun, 100 * at_least, limit.words);
      if (metric.is_exact())
        ruling.finding = warnings::kExactRegression(metric.title, value_of(baseline_, metric),
                                                    value_of(candidate_, metric), limit.words);
    } else if (100 * at_most > limit.percent) {
      ruling.standing = Standing::undecided;
      ruling.finding = warnings::kRegressionNotRuledOut(noun, 100 * at_most, limit.words);
    } else if (metric.gating == Gating::guarded) {
      return;
    } else if (100 * at_least > gate_.max_regression_percent) {
      ruling.finding = warnings::kBelowFloor(noun, format_value(floor_of(metric), metric.unit), metric.name);
    } else if (change.verdict == Verdict::inconclusive && 100 * at_most <= gate_.max_regression_percent) {
      ruling.finding = warnings::kChangeNotRuledOut(100 * (*change.ci_low - 1), 100 * (*change.ci_high - 1),
                                                    noun, gate_.max_regression_percent);
    }
  }

  void rule_on_tail(Ruling& ruling) const {
    const auto [after, before] = compared_values(candidate_, baseline_, ruling.metric);
    if (100 * (ruling.change.ratio - 1) <= limit_of(ruling.metric, tail_of(before)).percent) return;
    const SlowRuns slow = slow_runs_of(after, before);
    const auto slow_among = [&](const std::vector<double>& times) {
      return std::count_if(times.begin(), times.end(), [&](double time) { return time > slow.threshold; });
    };
    const auto finding = [&](const auto& kind) {
      return kind(slow_among(after), after.size(), format_duration(slow.threshold), slow_among(before));
    };
    if (ruling.change.verdict == Verdict::slower) {
      ruling.standing = Standing::exceeded;
      ruling.finding = finding(warnings::kLongerTail);
    } else if (slow.chance <= kChanceThatLeavesTailOpen) {
      ruling.standing = Standing::undecided;
      ruling.finding = finding(warnings::kLongerTailNotRuledOut);
    } else if (slow.only_suspects > 2 * slow.only_others &&
               static_cast<double>(slow.only_suspects) >=
                   kShareOfSlowRunsThatHints * static_cast<double>(after.size())) {
      ruling.standing = Standing::hinted;
    }
  }

  void weigh_against_time(Ruling& cpu) const {
    if (cpu.standing == Standing::within) return;
    const double gain = 1 - time_.ratio;
    const double clear_gain = gate_.max_regression_percent / 100;
    if (time_.verdict == Verdict::faster &&
        gain >= std::min(clear_gain, kGainThatPaysForCpu * (cpu.change.ratio - 1))) {
      cpu = {cpu.metric, cpu.change};
    } else if (cpu.standing == Standing::exceeded && gain >= clear_gain) {
      cpu.standing = Standing::undecided;
      cpu.finding = warnings::kCpuMayHavePaid(100 * (cpu.change.ratio - 1));
    }
  }

  Runs candidate_;
  Runs baseline_;
  const project::Gate& gate_;
  RatioRule rule_;
  PairedRatio time_;
  double time_ns_;
};

}  // namespace

std::vector<Ruling> rule_on_metrics(Runs candidate, Runs baseline, const project::Gate& gate,
                                    const Metrics& gated, const RatioRule& rule) {
  const Judge judge(candidate, baseline, gate, rule);
  std::vector<Ruling> rulings;
  bool is_slower = false;
  const bool may_be_busier = judge.serves_more_in_same_time(gated);
  for (const Metric& metric : gated) {
    if (may_be_busier && metric.unit == Unit::nanoseconds) continue;
    std::optional<Ruling> ruling = judge.rule_on(metric);
    if (!ruling || (is_slower && judge.follows_from_time(*ruling))) continue;
    is_slower |= metric.name == kTime && ruling->standing == Standing::exceeded;
    rulings.push_back(std::move(*ruling));
  }
  return rulings;
}

Standing worst_standing(const std::vector<Ruling>& rulings) {
  Standing worst = Standing::within;
  for (const Ruling& ruling : rulings) worst = std::max(worst, ruling.standing);
  return worst;
}

}  // namespace cppbench::analysis
