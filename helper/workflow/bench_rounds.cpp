#include "workflow/bench_rounds.h"

#include <algorithm>
#include <cmath>

#include "support/interrupt.h"
#include "support/text.h"

namespace cppbench::workflow {
namespace {

// Long enough to hide the way to a phone, short enough for lively progress.
constexpr double kBatchSeconds = 0.25;

std::size_t rounds_in_one_batch(std::size_t done, double seconds) {
  if (done == 0 || seconds <= 0) return 1;
  return std::max<std::size_t>(1, kBatchSeconds * static_cast<double>(done) / seconds);
}

std::string rounds_progress(const Rounds& rounds, std::size_t expected, double seconds) {
  constexpr std::size_t kBarCells = 20;
  const std::size_t done = rounds.candidate.size();
  std::string bar;
  for (std::size_t cell = 0; cell < kBarCells; ++cell) bar += cell < kBarCells * done / expected ? "█" : "░";
  const double left = seconds * static_cast<double>(expected - done) / static_cast<double>(done);
  return fmt::format("{} {} {}, the last {}, about {:.0f} s left", bar,
                     rounds.baseline.empty() ? "run" : "pair", format_count(done),
                     format_duration(rounds.candidate.back().readings.at(analysis::kTime).value),
                     std::ceil(left));
}

}  // namespace

RoundRunner::RoundRunner(RoundExecutor executor, std::vector<RoundLayout> layouts, analysis::Metrics metrics,
                         std::uint64_t seed)
    : executor_(std::move(executor)),
      layouts_(std::move(layouts)),
      metrics_(std::move(metrics)),
      random_(seed) {}

Rounds RoundRunner::warm_up(std::size_t count) {
  Rounds rounds;
  const double start = executor_.seconds();
  for (std::size_t done = 0; done < count; done = rounds.candidate.size()) {
    executor_.progress(fmt::format("warm-up {} of {}", done + 1, count));
    run_batch(std::min(count - done, rounds_in_one_batch(done, executor_.seconds() - start)), "warm-up",
              rounds);
  }
  return rounds;
}

std::pair<Rounds, analysis::StopCause> RoundRunner::measure(analysis::StoppingRule& rule) {
  Rounds rounds;
  const double start = executor_.seconds();
  executor_.progress("first run");
  for (std::size_t batch = 1;;) {
    run_batch(batch, "run", rounds);
    const std::size_t done = rounds.candidate.size();
    const double seconds = executor_.seconds() - start;
    if (const auto cause = rule.check(rounds.candidate, rounds.baseline, seconds))
      return {std::move(rounds), *cause};
    executor_.progress(rounds_progress(rounds, rule.expected_rounds(done, seconds), seconds));
    batch = std::min(rule.batch_limit(done, seconds), rounds_in_one_batch(done, seconds));
  }
}

void RoundRunner::run_batch(std::size_t count, std::string_view noun, Rounds& rounds) {
  std::vector<device::ProgramId> order;
  std::vector<bool> is_baseline;
  for (std::size_t i = 0; i < count; ++i) {
    const RoundLayout& layout = layouts_[random_() % layouts_.size()];
    const bool baseline_first = layout.baseline && random_() % 2 == 1;
    if (layout.baseline) rounds.baseline_first.push_back(baseline_first);
    for (const bool baseline : {baseline_first, !baseline_first}) {
      if (baseline && !layout.baseline) continue;
      order.push_back(baseline ? *layout.baseline : layout.candidate);
      is_baseline.push_back(baseline);
    }
  }

  const std::vector<device::RunResult> results = executor_.run(order);
  throw_if_interrupted();
  for (std::size_t i = 0; i < order.size(); ++i) {
    std::vector<analysis::Run>& side = is_baseline[i] ? rounds.baseline : rounds.candidate;
    if (const auto& failure = results.at(i).failure) {
      throw RunFailed(fmt::format("{} {}{} failed: {}", noun, side.size() + 1,
                                  is_baseline[i] ? " of the baseline" : "", *failure));
    }
    side.push_back(analysis::read_run(results[i], metrics_));
  }
}

}  // namespace cppbench::workflow
