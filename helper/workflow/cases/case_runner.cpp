#include "workflow/cases/case_runner.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "support/error.h"
#include "support/interrupt.h"
#include "support/text.h"
#include "workflow/cases/batch_size.h"
#include "workflow/cases/listing.h"

namespace cppbench::workflow {
namespace {

using project::Side;
using recording::LoggedCase;

// A process runs cases for this many times as long as it takes to start, which grows with the cases that the
// program has. The whole thus grows with their number, and not with its square.
constexpr double kWorkPerOverhead = 10;

const LoggedCase* find_logged(const std::vector<LoggedCase>& log, std::uint64_t id) {
  const auto found =
      std::lower_bound(log.begin(), log.end(), id, [](auto& each, auto id) { return each.id < id; });
  return found != log.end() && found->id == id ? &*found : nullptr;
}

/// A counter keeps its name, unless a metric of ours has that.
std::string metric_name_of(const recording::CaseFigure& counter) {
  const analysis::Metrics& ours = analysis::standard_metrics();
  const bool is_taken =
      std::any_of(ours.begin(), ours.end(), [&](auto& row) { return row.name == counter.name; });
  return is_taken ? counter.name + "_counter" : counter.name;
}

analysis::Metrics metrics_in(const LoggedCase& logged) {
  analysis::Metrics metrics{
      analysis::metric_named(analysis::kTime), analysis::metric_named(analysis::kCpuTime),
      analysis::metric_named(analysis::kAllocationCount), analysis::simulated_instructions()};
  for (const recording::CaseFigure& counter : logged.counters) {
    metrics.push_back(analysis::metric_named(metric_name_of(counter)));
    if (counter.is_rate) metrics.back().better = analysis::Better::higher;
  }
  return metrics;
}

analysis::Run run_in(const LoggedCase& logged) {
  const format::cases::Batch& batch = logged.batches.back();
  analysis::Run run{.iterations = static_cast<double>(batch.iterations)};
  run.readings[analysis::kTime] = {batch.time_ns / run.iterations};
  if (batch.cpu_ns >= 0) run.readings[analysis::kCpuTime] = {batch.cpu_ns / run.iterations};
  for (const recording::CaseFigure& counter : logged.counters) {
    if (std::isfinite(counter.value)) run.readings[metric_name_of(counter)] = {counter.value};
  }
  return run;
}

double time_in_cases(const std::vector<LoggedCase>& log) {
  double total_ns = 0;
  for (const LoggedCase& logged : log) {
    for (const auto* batches : {&logged.warm_ups, &logged.batches})
      for (const format::cases::Batch& batch : *batches) total_ns += batch.whole_ns;
  }
  return total_ns;
}

bool runs_on(const Case& each, Side side) { return each.is_live() && each.sides[side]; }

}  // namespace

const LoggedCase* CaseRunner::Group::finished(const Case& wanted, Side side) const {
  const LoggedCase* logged = find_logged(logs[side], wanted.sides[side]->order.id);
  return logged != nullptr && !logged->batches.empty() && !logged->refusal ? logged : nullptr;
}

CaseRunner::CaseRunner(Executor executor, std::span<CaseProgram> programs, std::uint64_t seed)
    : executor_(std::move(executor)), programs_(programs), random_(seed) {}

void CaseRunner::calibrate(const Sweep& cases, double wanted_batch_ns) {
  // What a case costs is not known yet, so each process gets a fixed share of them.
  const std::size_t share = std::max<std::size_t>(16, cases.size() / 16);
  const auto is_pending = [&](const Case* each) {
    return each->is_live() && !programs_[each->program].is_one_case && each->metrics.empty();
  };
  while (true) {
    Sweep pending;
    std::copy_if(cases.begin(), cases.end(), std::back_inserter(pending), is_pending);
    if (pending.empty()) return;
    executor_.progress(fmt::format("calibrating {}", counted_noun(pending.size(), "case")));
    for (Case* each : pending) {
      for (const Side side : kSides)
        if (auto& part = each->sides[side]) part->order = calibration_order(part->order, wanted_batch_ns);
    }
    Group first = group(std::move(pending), [&](const Group& full, double) {
                    return full.cases.size() == share;
                  }).front();
    execute({&first, 1}, nullptr);

    for (Case* each : first.cases) {
      if (!each->is_live()) continue;
      const LoggedCase* candidate = first.finished(*each, Side::candidate);
      const LoggedCase* baseline = each->is_paired() ? first.finished(*each, Side::baseline) : candidate;
      if (candidate == nullptr || baseline == nullptr) continue;
      if (first.runs.candidate.ranks.size() > 1 && orders_longer_trial(*each, {*candidate, *baseline}))
        continue;
      size_batches(*each, {*candidate, *baseline}, wanted_batch_ns);
      each->gated = each->metrics = metrics_in(*candidate);
      const analysis::Run other = run_in(*baseline);
      std::erase_if(each->gated, [&](auto& metric) {
        return !metric.is_exact() && !other.readings.contains(metric.name);
      });
    }
  }
}

void CaseRunner::run(std::span<const Sweep> sweeps, analysis::Rounds Case::*destination) {
  const auto is_full = [&](const Group& group, double cost_ns) {
    const BySide<ProgramSide>& sides = program_of(group).sides;
    return cost_ns >= kWorkPerOverhead * std::max(sides.candidate.overhead_ns, sides.baseline.overhead_ns);
  };
  std::vector<Group> groups;
  for (const Sweep& sweep : sweeps) {
    for (Group& made : group(sweep, is_full)) groups.push_back(std::move(made));
  }
  execute(groups, destination);
  if (!first_round_end_) first_round_end_ = std::chrono::system_clock::now();
  for (const Group& done : groups) {
    for (Case* each : done.cases) add_round(done, *each, each->*destination);
  }
}

// A case leaves its traces in the heap and the caches. With new neighbours in each round, those become noise
// instead of a steady difference between the sides.
std::vector<CaseRunner::Group> CaseRunner::group(Sweep cases,
                                                 const std::function<bool(const Group&, double)>& is_full) {
  std::shuffle(cases.begin(), cases.end(), random_);
  std::vector<Group> groups;
  // A case without a baseline stays apart, or the two processes of a pair would have different histories.
  std::map<std::pair<std::size_t, bool>, std::pair<std::size_t, double>> unfilled;  // an index, and a cost
  for (Case* each : cases) {
    CaseProgram& program = programs_[each->program];
    const auto [entry, is_new] = unfilled.try_emplace({each->program, each->is_paired()}, groups.size(), 0);
    if (is_new) {
      groups.push_back(
          {.layouts = draw_layouts(program), .baseline_first = each->is_paired() && random_() % 2 == 1});
    }
    auto& [index, cost_ns] = entry->second;
    groups[index].cases.push_back(each);
    cost_ns += each->sides.candidate->cost_ns;
    if (program.is_one_case || is_full(groups[index], cost_ns)) unfilled.erase(entry);
  }
  return groups;
}

// A pair shares the place of its stack. But equal code at other addresses has the same link layouts in
// another order, so pairing those by index would bias the median, and each side draws its own. Where no code
// has moved, the layout cancels in a pair that shares it.
BySide<std::size_t> CaseRunner::draw_layouts(CaseProgram& program) {
  const std::size_t links = program.link_layouts;
  const std::size_t stack = random_() % (program.sides.candidate.layouts.size() / links);
  BySide<std::size_t> drawn;
  for (const Side side : kSides) {
    std::vector<std::size_t>& deck = program.sides[side].undrawn_links;
    if (deck.empty()) {
      deck.resize(links);
      std::iota(deck.begin(), deck.end(), 0);
      std::shuffle(deck.begin(), deck.end(), random_);
    }
    drawn[side] = stack * links + deck.back();
    deck.pop_back();
  }
  if (program.sides_lie_alike) drawn.baseline = drawn.candidate;
  return drawn;
}

void CaseRunner::execute(std::span<Group> groups, analysis::Rounds Case::*destination) {
  std::vector<std::pair<Group*, Side>> waiting;
  for (Group& each : groups) {
    waiting.emplace_back(&each, each.baseline_first ? Side::baseline : Side::candidate);
    waiting.emplace_back(&each, each.baseline_first ? Side::candidate : Side::baseline);
  }
  // The agent stops at a run that fails, and the rest is then asked for again without the failed cases.
  while (true) {
    std::erase_if(waiting, [](const auto& process) {
      const Sweep& cases = process.first->cases;
      return std::none_of(cases.begin(), cases.end(),
                          [&](Case* each) { return runs_on(*each, process.second); });
    });
    if (waiting.empty()) return;
    std::vector<device::ProgramId> programs;
    std::vector<std::string> orders;
    for (const auto& [group, side] : waiting) {
      programs.push_back(program_of(*group).sides[side].layouts[group->layouts[side]]);
      orders.push_back(orders_for(*group, side));
    }
    std::vector<device::RunResult> results = executor_.run(programs, orders);
    throw_if_interrupted();
    if (results.empty()) fail("the agent was stopped before it had made a run");

    std::map<std::pair<const Case*, Side>, std::size_t> earlier_runs;
    for (std::size_t index = 0; index < results.size(); ++index) {
      const auto [group, side] = waiting[index];
      const device::RunResult& run = group->runs[side] = std::move(results[index]);
      if (!program_of(*group).is_one_case) {
        take_log(*group, side);
        continue;
      }
      Case& whole = *group->cases.front();
      const std::size_t number = (whole.*destination).candidate.size() + ++earlier_runs[{&whole, side}];
      if (!run.failure) continue;
      whole.end(analysis::CaseStatus::failed,
                fmt::format("{} {}{} failed: {}", destination == &Case::warmups ? "warm-up" : "run", number,
                            side == Side::baseline ? " of the baseline" : "", *run.failure));
    }
    waiting.erase(waiting.begin(), waiting.begin() + std::ssize(results));
  }
}

std::string CaseRunner::orders_for(const Group& group, Side side) const {
  if (program_of(group).is_one_case) return "";
  std::vector<format::cases::Order> orders;
  for (const Case* each : group.cases) {
    if (runs_on(*each, side)) orders.push_back(each->sides[side]->order);
  }
  return orders_despite(program_of(group).sides[side].refusals, orders);
}

void CaseRunner::take_log(Group& group, Side side) {
  const device::RunResult& run = group.runs[side];
  ProgramSide& program = program_of(group).sides[side];
  std::vector<LoggedCase>& log = group.logs[side] = logged_cases(run);
  if (!run.failure)
    program.overhead_ns = std::max(static_cast<double>(run.process_ns) - time_in_cases(log), 0.0);
  std::sort(log.begin(), log.end(), [](auto& a, auto& b) { return a.id < b.id; });

  // A case that refuses explains why the process failed, and why it did not reach others.
  bool is_explained = false;
  for (const LoggedCase& logged : log) {
    if (logged.refusal && program.refusals.try_emplace(logged.id, *logged.refusal).second)
      is_explained = true;
  }
  for (Case* each : group.cases) {
    if (!runs_on(*each, side)) continue;
    if (const auto refusal = program.refusals.find(each->sides[side]->order.id);
        refusal != program.refusals.end()) {
      refuse_case(*each, side, refusal->second);
    } else if (!is_explained && group.finished(*each, side) == nullptr) {
      refuse_case(*each, side,
                  {.message = "a run did not reach it" + (run.failure ? ": " + *run.failure : ".")});
    }
  }
  if (run.failure && !is_explained && !program.failure) program.failure = run.failure;
}

void CaseRunner::add_round(const Group& group, Case& measured, analysis::Rounds& rounds) const {
  if (!measured.is_live()) return;
  BySide<analysis::Run> runs;
  for (const Side side : kSides) {
    if (!measured.sides[side]) continue;
    if (program_of(group).is_one_case) {
      runs[side] = analysis::read_run(group.runs[side], measured.metrics);
      CaseSide& part = *measured.sides[side];
      part.cost_ns = static_cast<double>(group.runs[side].process_ns);
      if (part.first_process_ns == 0) part.first_process_ns = part.cost_ns;
    } else if (const LoggedCase* logged = group.finished(measured, side)) {
      runs[side] = run_in(*logged);
      if (side == Side::candidate) measured.starved_lead += logged->batches.back().was_starved ? 1 : -1;
    } else {
      return;
    }
    for (const auto& [metric, reading] : measured.sides[side]->exact_readings)
      runs[side].readings[metric] = reading;
  }
  rounds.candidate.push_back(std::move(runs.candidate));
  if (!measured.is_paired()) return;
  rounds.baseline.push_back(std::move(runs.baseline));
  rounds.baseline_first.push_back(group.baseline_first);
  rounds.layouts = program_of(group).link_layouts;
}

}  // namespace cppbench::workflow
