// Replays the recorded pairs of two equal programs through the gate, with the candidate slowed by a factor.
// Each trial starts at a random pair, and a coin decides for each pair which run is the candidate's.
// Usage: replay_pairs BENCH_JSON FACTOR MAX_TIME TRIALS
#include <fmt/format.h>

#include <random>

#include "analysis/bench/stopping_rule.h"
#include "report/bench/bench_json.h"

namespace {

using namespace cppbench;

analysis::Run recorded_run(const analysis::SideResult& side, std::size_t index, double factor) {
  analysis::Run run;
  for (const analysis::MetricValues& entry : side.metrics) {
    const bool slows =
        entry.metric.unit == analysis::Unit::nanoseconds && entry.metric.name != analysis::kStartup;
    if (!entry.values.empty()) run.readings[entry.metric.name] = {entry.values[index] * (slows ? factor : 1)};
  }
  return run;
}

analysis::BenchResult replay(const analysis::BenchResult& recorded, const project::Benchmark& benchmark,
                             double factor, std::mt19937_64& random) {
  const analysis::Metrics& metrics = analysis::standard_metrics();
  analysis::StoppingRule rule(benchmark.runs, benchmark.gate, analysis::gated_metrics(benchmark, metrics),
                              analysis::comparison_error_rate(1));
  const std::size_t pairs = recorded.candidate.summary.runs;
  // What passes between the runs counts towards MAX_TIME too.
  const double pair_seconds =
      std::ranges::find(recorded.stages, "measure", &StageTime::name)->seconds / static_cast<double>(pairs);
  analysis::Rounds rounds;
  for (std::size_t index = random() % pairs;; index = (index + 1) % pairs) {
    std::pair sides{&recorded.candidate, &recorded.comparison->baseline};
    if (random() % 2 == 0) std::swap(sides.first, sides.second);
    rounds.candidate.push_back(recorded_run(*sides.first, index, factor));
    rounds.baseline.push_back(recorded_run(*sides.second, index, 1));
    const double seconds = pair_seconds * static_cast<double>(rounds.candidate.size());
    if (const auto cause = rule.check(rounds.candidate, rounds.baseline, seconds))
      return rule.conclude({}, rounds, metrics, *cause);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 5) return 2;
  const analysis::BenchResult recorded = report::read_bench_json(argv[1]);
  const double factor = std::stod(argv[2]);
  project::Benchmark benchmark;
  benchmark.runs.max_time_s = std::stod(argv[3]);
  std::mt19937_64 random(1);
  for (int trials = std::stoi(argv[4]); trials > 0; --trials) {
    const analysis::BenchResult result = replay(recorded, benchmark, factor, random);
    const analysis::PairedRatio& time = result.comparison->time();
    fmt::print("{} {} {} {}\n", report::verdict_name(time.verdict), *time.ci_low, *time.ci_high,
               result.failed());
  }
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
