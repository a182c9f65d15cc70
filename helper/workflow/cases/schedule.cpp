#include "workflow/cases/schedule.h"

#include <algorithm>
#include <cmath>
#include <list>

#include "analysis/bench/statistics.h"
#include "support/text.h"
#include "workflow/long_runs.h"

namespace cppbench::workflow {
namespace {

// Long enough to hide the way to a phone, short enough for lively progress.
constexpr double kMessageSeconds = 0.25;

// Each confirmation leaves fewer cases undecided, and the next has that much more time for each.
constexpr std::size_t kMostConfirmations = 3;

// A case gets its MIN_RUNS although the others have used up MAX_TIME, unless it has had this share of it.
constexpr double kShareForMinRuns = 0.1;

/// A case during one stage.
struct Track {
  Case* measured;
  bool is_paired;
  analysis::StoppingRule rule;
  double own_seconds = 0;
  std::size_t checked_rounds = 0;

  std::size_t rounds() const { return measured->rounds.candidate.size(); }
  double cost_ns() const { return std::max(measured->sides.candidate->cost_ns, 1.0); }
};

std::size_t sweeps_in_one_message(double seconds_for_one) {
  return seconds_for_one > 0 ? std::max<std::size_t>(1, kMessageSeconds / seconds_for_one) : 1;
}

/// A guarded metric has wide limits, or moves with the time, and adds no false alarms of its own. Nor does an
/// exact one.
std::size_t comparisons_among(const Sweep& cases) {
  std::size_t count = 0;
  for (const Case* each : cases) {
    if (!each->is_live() || !each->is_paired()) continue;
    const auto is_own = [](const analysis::Metric& metric) {
      return metric.gating != analysis::Gating::guarded && !metric.is_exact();
    };
    count += std::max<std::size_t>(std::ranges::count_if(each->gated, is_own), 1);
  }
  return count;
}

Sweep doubtful_among(Sweep cases) {
  std::erase_if(cases, [](const Case* each) { return change_of(*each) == Change::none; });
  return cases;
}

std::string progress_bar(std::size_t done, std::size_t expected) {
  constexpr std::size_t kCells = 20;
  std::string bar;
  for (std::size_t cell = 0; cell < kCells; ++cell) bar += cell < kCells * done / expected ? "█" : "░";
  return bar;
}

std::string progress_of_one(const Track& track, double seconds) {
  const std::size_t done = track.rounds();
  const std::size_t expected = track.rule.expected_rounds(done, seconds);
  const double left = seconds * static_cast<double>(expected - done) / static_cast<double>(done);
  return fmt::format(
      "{} {} {}, the last {}, about {:.0f} s left", progress_bar(done, expected),
      track.is_paired ? "pair" : "run", format_count(done),
      format_duration(track.measured->rounds.candidate.back().readings.at(analysis::kTime).value),
      std::ceil(left));
}

}  // namespace

Change change_of(const Case& measured) {
  const std::optional<analysis::BenchResult>& result = measured.outcome.result;
  if (!result || !result->comparison) return Change::none;
  if (result->gate.undecided && !measured.is_empty_loop) return Change::undecided;
  const auto differs = [&](const analysis::Metric& metric) {
    const analysis::PairedRatio* ratio = result->comparison->find(metric.name);
    const bool counts = metric.gating != analysis::Gating::guarded ||
                        std::ranges::count(result->gate.failed_metrics, metric.name) > 0;
    return counts && ratio != nullptr &&
           (ratio->verdict == analysis::Verdict::slower || ratio->verdict == analysis::Verdict::faster);
  };
  return std::ranges::any_of(measured.gated, differs) ? Change::found : Change::none;
}

void Schedule::warm_up(const Sweep& cases) {
  const Executor& executor = runner_.executor();
  const auto count = static_cast<std::size_t>(plan_.warmups);
  const double start = executor.seconds();
  for (std::size_t done = 0; done < count;) {
    executor.progress(fmt::format("warm-up {} of {}", done + 1, count));
    const double seconds_for_one = done == 0 ? 0 : (executor.seconds() - start) / static_cast<double>(done);
    const std::size_t sweeps = std::min(count - done, sweeps_in_one_message(seconds_for_one));
    Sweep live = cases;
    std::erase_if(live, [](const Case* each) { return !each->is_live(); });
    runner_.run(std::vector<Sweep>(sweeps, live), &Case::warmups);
    if (done == 0) announce_if_long(live);
    done += sweeps;
  }
}

void Schedule::announce_if_long(const Sweep& cases) const {
  if (cases.size() != 1 || !cases.front()->is_live() || !runner_.executor().announce) return;
  const double process_ns = cases.front()->sides.candidate->cost_ns;
  if (process_ns < 1e9 * long_run_seconds(plan_)) return;
  const std::size_t sides = cases.front()->is_paired() ? 2 : 1;
  runner_.executor().announce(
      announcement(process_ns, fewest_starts(plan_, process_ns, sides) - sides, "warm-up and timing"));
}

void Schedule::measure(const Sweep& cases, const SecondThought& second_thought) {
  const double lone_rate = analysis::comparison_error_rate(1);
  const int most_rounds = plan_.fixed_runs.value_or(plan_.max_runs);
  if (cases.size() == 1 || static_cast<std::size_t>(most_rounds) < analysis::fewest_for_interval(lone_rate))
    return measure_together(cases, second_thought);

  // With several cases, the overtime goes to measuring the doubtful ones afresh. A MAX_TIME that the user has
  // set allows no overtime, so half of it is kept for that.
  project::RunPlan plan = plan_;
  plan.overtime_s = 0;
  if (plan_.overtime_s == 0 && comparisons_among(cases) > 0) plan.max_time_s /= 2;
  double seconds_left = plan_.max_time_s + plan_.overtime_s - plan.max_time_s;
  measure_stage(cases, plan, lone_rate, "measuring");
  Sweep doubtful = doubtful_among(cases);
  if (second_thought) second_thought(doubtful);
  for (std::size_t stage = 0; stage < kMostConfirmations && !doubtful.empty(); ++stage) {
    plan.max_time_s = stage + 1 < kMostConfirmations ? seconds_left / 2 : seconds_left;
    seconds_left -= plan.max_time_s;
    const std::size_t comparisons = kMostConfirmations * rivals_ * comparisons_among(doubtful);
    measure_stage(doubtful, plan, analysis::comparison_error_rate(comparisons), "confirming");
    if (std::erase_if(doubtful, [](const Case* each) { return change_of(*each) != Change::undecided; }) == 0)
      return;
  }
}

void Schedule::measure_together(const Sweep& cases, const SecondThought& second_thought) {
  const double error_rate = analysis::comparison_error_rate(rivals_ * comparisons_among(cases));
  if (!second_thought) return measure_stage(cases, plan_, error_rate, "measuring");

  // Two stages share the time that one would have had.
  project::RunPlan first = plan_;
  project::RunPlan second = plan_;
  first.overtime_s = 0;
  second.overtime_s = std::max(plan_.overtime_s - plan_.max_time_s, 0.0);
  if (plan_.overtime_s == 0) first.max_time_s = second.max_time_s = plan_.max_time_s / 2;
  measure_stage(cases, first, error_rate, "measuring");
  if (const Sweep doubtful = doubtful_among(cases); second_thought(doubtful))
    measure_stage(doubtful, second, error_rate, "confirming");
}

void Schedule::measure_stage(const Sweep& cases, const project::RunPlan& plan, double error_rate,
                             const char* activity) {
  const Executor& executor = runner_.executor();
  const auto track_of = [&](Case* each) {
    each->rounds = {};
    const std::optional<double> rate = each->is_paired() ? std::optional(error_rate) : std::nullopt;
    return Track{each, each->is_paired(), {plan, gate_, each->gated, rate}};
  };
  std::list<Track> tracks;
  for (Case* each : cases) {
    if (each->is_live()) tracks.push_back(track_of(each));
  }

  const double start = executor.seconds();
  const auto seconds_of = [&](const Track& track, double now) {
    const bool has_min_runs = track.rounds() >= static_cast<std::size_t>(plan_.min_runs);
    return has_min_runs ? now - start : std::min(now - start, track.own_seconds / kShareForMinRuns);
  };
  executor.progress("first run");
  for (double now = start; !tracks.empty();) {
    double sweep_seconds = 0;
    for (const Track& track : tracks)
      sweep_seconds += track.own_seconds / static_cast<double>(std::max<std::size_t>(track.rounds(), 1));
    const std::size_t most_sweeps = sweeps_in_one_message(sweep_seconds);
    std::vector<Sweep> sweeps;
    for (const Track& track : tracks) {
      const std::size_t rounds =
          std::min(most_sweeps, track.rule.batch_limit(track.rounds(), seconds_of(track, now)));
      sweeps.resize(std::max(sweeps.size(), rounds));
      for (std::size_t round = 0; round < rounds; ++round) sweeps[round].push_back(track.measured);
    }
    runner_.run(sweeps, &Case::rounds);
    const double took = executor.seconds() - now;
    now += took;

    const auto work_of = [](const Track& track) {
      return static_cast<double>(track.rounds() - track.checked_rounds) * track.cost_ns();
    };
    double work = 0;
    for (Track& track : tracks) {
      if (track.is_paired != track.measured->is_paired()) track = track_of(track.measured);
      work += work_of(track);
    }
    tracks.remove_if([&](Track& track) {
      Case& measured = *track.measured;
      if (!measured.is_live()) return true;
      if (track.rounds() == track.checked_rounds) return false;
      track.own_seconds += took * work_of(track) / work;
      track.checked_rounds = track.rounds();
      const auto cause =
          track.rule.check(measured.rounds.candidate, measured.rounds.baseline, seconds_of(track, now));
      if (cause)
        measured.outcome.result =
            track.rule.conclude(measured.warmups, measured.rounds, measured.metrics, *cause);
      return cause.has_value();
    });

    if (tracks.empty() || tracks.front().rounds() == 0) continue;
    executor.progress(cases.size() == 1
                          ? progress_of_one(tracks.front(), now - start)
                          : fmt::format("{} {} {}, round {}",
                                        progress_bar(cases.size() - tracks.size(), cases.size()), activity,
                                        counted_noun(tracks.size(), "case"),
                                        format_count(tracks.front().rounds())));
  }
}

}  // namespace cppbench::workflow
