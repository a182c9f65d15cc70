#include "workflow/cases/case_set.h"

#include <algorithm>
#include <chrono>
#include <map>
#include <set>

#include "support/console.h"
#include "support/error.h"
#include "support/secrets.h"
#include "support/text.h"
#include "support/timestamps.h"
#include "support/user_paths.h"
#include "support/warnings/cases.h"
#include "support/warnings/timing.h"
#include "workflow/cases/batch_size.h"
#include "workflow/cases/exact_counts.h"
#include "workflow/cases/process_doubts.h"
#include "workflow/cases/schedule.h"

namespace cppbench::workflow {
namespace {

using project::Side;

Executor executor_of(Workbench& workbench) {
  return {
      .run = [&workbench](auto programs, auto orders) { return workbench.agent().time(programs, orders); },
      .seconds =
          [] {
            return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
          },
      .progress = [name = workbench.benchmark().name](
                      const std::string& text) { console::progress(name + ": " + text); },
      .announce =
          [](const std::string& text) {
            console::end_progress();
            console::status(text);
          }};
}

/// The benchmarks and shards that run together, and share the allowance of false alarms.
std::size_t rivals_of(const project::Project& project, const project::Benchmark& benchmark) {
  std::size_t gates = 0;
  // The other executables of a project that declares no benchmarks are no gates.
  if (project.declares_benchmarks()) {
    for (const project::Benchmark& other : project.benchmarks())
      gates += other.gate.compare_target || other.gate.baseline_revision ? 1 : 0;
  }
  return std::max<std::size_t>(gates, 1) * benchmark.cases.shard.value_or(project::Shard{}).count;
}

Sweep pointers_to(std::vector<Case>& cases) {
  Sweep pointers;
  for (Case& each : cases) pointers.push_back(&each);
  return pointers;
}

std::string name_within(const std::string& combination, const std::string& name) {
  return name.empty() || combination.empty() ? name + combination : name + '/' + combination;
}

/// Puts each case beside itself with the other parameters. The families keep their order.
void gather_families(std::vector<Case>& cases) {
  std::map<std::string, std::size_t> ranks;
  for (const Case& each : cases) ranks.try_emplace(each.outcome.family, ranks.size());
  std::ranges::stable_sort(cases, {}, [&](const Case& each) { return ranks.at(each.outcome.family); });
}

/// GATE may name a counter that only some of the cases have.
void keep_gated_metrics(std::vector<Case>& cases, const project::Benchmark& benchmark) {
  analysis::Metrics offered;
  std::set<std::string> names;
  for (const Case& each : cases) {
    for (const analysis::Metric& metric : each.metrics)
      if (names.insert(metric.name).second) offered.push_back(metric);
  }
  if (offered.empty()) return;
  // The cases that have it may have been left out.
  if (benchmark.cases.shard || benchmark.cases.filter) {
    for (const std::string& name : benchmark.gate.metrics)
      if (!names.contains(name) && !analysis::metric_named(name).read)
        offered.push_back(analysis::metric_named(name));
  }
  names.clear();
  for (const analysis::Metric& metric : analysis::gated_metrics(benchmark, offered))
    names.insert(metric.name);
  for (Case& each : cases)
    std::erase_if(each.gated, [&](auto& metric) { return !names.contains(metric.name); });
}

}  // namespace

CaseSet::CaseSet(Workbench& workbench, std::optional<project::Baseline> baseline,
                 const std::function<void()>& before_first_run)
    : workbench_(workbench),
      baseline_(std::move(baseline)),
      plan_(workbench.benchmark().runs),
      programs_(workbench.combinations().size()),
      facts_(programs_.size()),
      runner_(executor_of(workbench), programs_, std::random_device{}()) {
  const project::Benchmark& benchmark = workbench_.benchmark();
  const analysis::Metrics metrics = analysis::metrics_of(benchmark);
  const project::Variant variant = workbench_.prepare(Side::candidate, project::VariantKind::timed).first;
  source_ = find_case_source(variant, benchmark.cases.harness);
  traits_ = timing_traits(variant);
  for (std::size_t program = 0; source_ && program < programs_.size(); ++program) {
    workbench_.select(workbench_.combinations()[program].name);
    before_first_run();
    add_listed_cases(program);
  }
  const auto is_candidates = [](const Case& each) { return each.sides.candidate.has_value(); };
  if (source_ && std::none_of(cases_.begin(), cases_.end(), is_candidates)) {
    // Only loops get here, in a program that does not reach them with these arguments.
    source_.reset();
    cases_.clear();
    std::fill(programs_.begin(), programs_.end(), CaseProgram{});
  }
  if (source_ && !benchmark.metrics.empty()) {
    fail(
        "METRIC reads the output of a whole process, which belongs to no one of the cases of {}. Set HARNESS "
        "none, or use a counter.",
        source_->title);
  }
  for (std::size_t program = 0; !source_ && program < programs_.size(); ++program) {
    Case whole{.metrics = metrics, .gated = analysis::gated_metrics(benchmark, metrics)};
    whole.sides = {CaseSide{}, is_compared() ? std::optional(CaseSide{}) : std::nullopt};
    add_case(std::move(whole), program);
  }
  if (programs_.size() > 1) gather_families(cases_);
  select_cases(cases_, benchmark.cases, benchmark.gate.max_exponent.has_value());

  layouts_.emplace(workbench_, is_compared());
  if (is_compared()) workbench_.keep_caches_apart();

  for (const Case& each : cases_) {
    if (!programs_[each.program].sides.candidate.layouts.empty()) continue;
    workbench_.select(each.outcome.combination);
    before_first_run();
    define(each.program);
  }
}

device::Launch CaseSet::launch_of(std::size_t program, Side side) {
  workbench_.select(workbench_.combinations()[program].name);
  auto [variant, launch] = workbench_.prepare(side, project::VariantKind::timed);
  ProgramFacts& facts = facts_[program];
  facts.builds[side] = variant.facts;
  if (side == Side::candidate) {
    const auto shown = [](std::vector<std::string> words) {
      std::ranges::transform(words, words.begin(), with_users_paths);
      return without_secrets(std::move(words));
    };
    facts.invocation = {.arguments = shown(variant.invocation.arguments),
                        .expected_exit = variant.invocation.expected_exit,
                        .load = shown(variant.invocation.load)};
  }
  launch.captures_output = !workbench_.benchmark().metrics.empty();
  std::vector<std::string>& arguments = launch.invocation.arguments;
  arguments.insert(arguments.end(), facts.added_arguments.begin(), facts.added_arguments.end());
  return launch;
}

Listing CaseSet::list_side(std::size_t program, Side side) {
  device::Launch launch = launch_of(program, side);
  launch.captures_output = true;
  workbench_.stages().begin("list");
  return list_cases(runner_.executor(), workbench_.agent().define(launch));
}

void CaseSet::add_listed_cases(std::size_t program) {
  const project::Benchmark& benchmark = workbench_.benchmark();
  std::vector<std::string>& added_arguments = facts_[program].added_arguments;
  if (benchmark.invocation.arguments.empty()) added_arguments = source_->arguments;
  BySide<Listing> listings{.candidate = list_side(program, Side::candidate)};
  // A main() of the user's own may not hand them to the harness.
  if (listings.candidate.cases.empty() && !added_arguments.empty()) {
    added_arguments.clear();
    listings.candidate = list_side(program, Side::candidate);
  }
  if (listings.candidate.cases.empty()) {
    if (source_->is_optional) return;
    const Listing& empty = listings.candidate;
    fail("{} ran no case of {}{}\n{}", benchmark.target, source_->title,
         empty.failure ? ": " + *empty.failure
                       : ". Does a filter in ARGS or in the environment match nothing?",
         empty.output);
  }
  if (is_compared() && find_case_source(workbench_.prepare(Side::baseline, project::VariantKind::timed).first,
                                        benchmark.cases.harness)) {
    listings.baseline = list_side(program, Side::baseline);
    if (listings.baseline.cases.empty() && listings.baseline.failure)
      fail("the baseline ran no case: {}\n{}", *listings.baseline.failure, listings.baseline.output);
  }

  programs_[program].is_one_case = false;
  for (const Side side : kSides) {
    ProgramSide& its = programs_[program].sides[side];
    its.refusals = listings[side].refusals;
    if (listings[side].failure) its.failure = trim(*listings[side].failure + '\n' + listings[side].output);
  }
  for (Case& listed : pair_cases(listings)) add_case(std::move(listed), program);
}

void CaseSet::add_case(Case added, std::size_t program) {
  const project::ParameterCase& combination = workbench_.combinations()[program];
  added.program = program;
  added.outcome.name = name_within(combination.name, added.outcome.name);
  added.outcome.combination = combination.name;
  for (const auto& [name, value] : combination.values) added.outcome.arguments.push_back({name, value});
  cases_.push_back(std::move(added));
}

void CaseSet::define(std::size_t program) {
  const device::Launch& candidate = facts_[program].launch = launch_of(program, Side::candidate);
  const auto baseline = is_compared() ? std::optional(launch_of(program, Side::baseline)) : std::nullopt;
  layouts_->define(programs_[program], candidate, baseline);
}

void CaseSet::define_anew() {
  for (std::size_t program = 0; program < programs_.size(); ++program)
    if (!programs_[program].sides.candidate.layouts.empty()) define(program);
}

void CaseSet::calibrate() {
  const project::Benchmark& benchmark = workbench_.benchmark();
  const auto is_pending = [](const Case& each) { return each.is_live() && each.metrics.empty(); };
  if (std::none_of(cases_.begin(), cases_.end(), is_pending)) return;
  workbench_.stages().begin("calibrate");
  runner_.calibrate(pointers_to(cases_), wanted_batch_ns(benchmark.runs.max_time_s, cases_.size()));
  console::end_progress();
  keep_gated_metrics(cases_, benchmark);
}

void CaseSet::warm_up_and_measure() {
  const project::Benchmark& benchmark = workbench_.benchmark();
  const Sweep cases = pointers_to(cases_);
  Schedule schedule(runner_, plan_, benchmark.gate,
                    is_compared() ? rivals_of(workbench_.project(), benchmark) : 1);
  workbench_.stages().begin("warm-up");
  schedule.warm_up(cases);
  count_exactly(workbench_, cases_, programs_, std::bind_front(&CaseSet::launch_of, this));

  const auto link_layouts = [&] {
    console::end_progress();
    layouts_->link();
    define_anew();
    workbench_.stages().begin("measure");
  };
  const bool placement_matters = layouts_->can_link() && std::ranges::any_of(cases_, may_feel_placement);
  Schedule::SecondThought link_if_needed;
  if (placement_matters && layouts_->are_cheap() && !std::ranges::all_of(cases_, differs_beyond_placement)) {
    link_layouts();
  } else if (placement_matters) {
    link_if_needed = [&](const Sweep& doubtful) {
      const bool is_needed =
          std::ranges::any_of(doubtful, [](const Case* each) { return verdict_rests_on_placement(*each); });
      if (is_needed) link_layouts();
      return is_needed;
    };
  }
  workbench_.stages().begin("measure");
  schedule.measure(cases, link_if_needed);
  console::end_progress();
}

bool CaseSet::keep_new_caches_apart(std::chrono::system_clock::time_point start) {
  if (has_iterations()) return false;
  bool has_found = false;
  for (const Case& each : cases_) {
    if (slow_first_run(each, kFirstRunThatMayFillACache))
      has_found |= workbench_.caches().learn(facts_[each.program].launch, start, runner_.first_round_end());
  }
  if (!has_found || !is_compared()) return false;
  console::status("The first run left files behind. Measuring again, with each side's own.");
  workbench_.keep_caches_apart();
  define_anew();
  for (Case& each : cases_) each.warmups = {};
  return true;
}

analysis::Suite CaseSet::measure(const std::optional<FirstRun>& first_run) {
  const project::Benchmark& benchmark = workbench_.benchmark();
  calibrate();
  const auto start = first_run ? first_run->began : std::chrono::system_clock::now();
  if (first_run) {
    cases_.front().sides.candidate->first_process_ns = first_run->process_ns;
    plan_ = plan_after(*first_run, plan_);
    may_check_by_another_run_ = !outlasts_max_time(plan_, first_run->process_ns);
  }
  warm_up_and_measure();
  if (keep_new_caches_apart(start)) warm_up_and_measure();

  analysis::Suite suite{.name = benchmark.name,
                        .time = timestamp_now(),
                        .shard = benchmark.cases.shard,
                        .max_exponent = benchmark.gate.max_exponent};
  const device::Machine machine = workbench_.device().describe();
  for (Case& each : cases_) {
    if (const auto cause = work_after_exit(each)) each.end(analysis::CaseStatus::failed, *cause);
    if (each.outcome.result) describe(each, machine);
    suite.cases.push_back(each.outcome);
    each.outcome.result.reset();
    each.rounds = {};
  }
  add_failures_outside_cases(suite);
  analysis::judge_suite(suite);
  return suite;
}

void CaseSet::describe(Case& measured, const device::Machine& machine) {
  const project::Benchmark& benchmark = workbench_.benchmark();
  const ProgramFacts& facts = facts_[measured.program];
  analysis::BenchResult& result = *measured.outcome.result;
  result.name = measured.outcome.name.empty() ? benchmark.name : measured.outcome.name;
  if (!measured.outcome.name.empty()) result.benchmark = benchmark.name;
  result.plan = plan_;
  result.per_iteration = has_iterations();
  result.time = timestamp_now();
  result.cppbench_version = CPPBENCH_VERSION;
  result.invocation = facts.invocation;
  result.candidate.build = *facts.builds.candidate;
  result.machine = machine;
  result.stages = workbench_.stages().finish();
  if (result.comparison) {
    result.comparison->label = baseline_->label;

    result.comparison->baseline.build = *facts.builds.baseline;
  } else if (baseline_) {
    result.gate.missing_baseline = baseline_->label;
  }

  result.warnings = measured.warnings;
  add_warnings(result.warnings, layouts_->warnings());
  if (measured.starved_lead > 0) result.warnings.push_back(warnings::kWaitedForCore());
  if (has_iterations()) return;
  add_warnings(result.warnings, doubts_about_runs(measured, workbench_.caches().paths()));
  if (!benchmark.metrics.empty()) return;
  if (traits_.harness) {
    result.warnings.push_back(warnings::kHarnessTimesItself(*traits_.harness));
  } else if (may_check_by_another_run_ &&
             lasts_as_long_anyway(workbench_.agent(), facts.launch, result.candidate, traits_.reads_clock)) {
    result.warnings.push_back(warnings::kFixedDuration());
  }
}

void CaseSet::add_failures_outside_cases(analysis::Suite& suite) {
  for (std::size_t program = 0; program < programs_.size(); ++program) {
    const BySide<ProgramSide>& sides = programs_[program].sides;
    const std::string& combination = workbench_.combinations()[program].name;
    if (sides.baseline.failure)
      add_warnings(suite.warnings, {warnings::kBaselineFailsOutsideCases(*sides.baseline.failure)});
    if (!sides.candidate.failure) continue;
    suite.cases.push_back({.name = name_within(combination, "[outside the cases]"),
                           .combination = combination,
                           .status = analysis::CaseStatus::failed,
                           .message = *sides.candidate.failure});
  }
}

std::optional<CaseFocus> CaseSet::focus_on(const std::string& name, Side side) {
  if (!has_iterations()) return std::nullopt;
  calibrate();
  const auto found =
      std::find_if(cases_.begin(), cases_.end(), [&](const Case& each) { return each.outcome.name == name; });
  if (found == cases_.end() || !found->is_live() || !found->sides[side]) return std::nullopt;
  return CaseFocus(*found->sides[side], programs_[found->program].sides[side],
                   facts_[found->program].added_arguments);
}

}  // namespace cppbench::workflow
