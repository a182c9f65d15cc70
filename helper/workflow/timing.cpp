#include "workflow/timing.h"

#include "support/pattern.h"
#include "support/text.h"
#include "support/timestamps.h"
#include "workflow/bench_measure.h"
#include "workflow/bench_rounds.h"
#include "workflow/command.h"

namespace cppbench::workflow {
namespace {

/// Changes with whatever decides which cases and figures a timing holds.
std::string selection_of(const project::Benchmark& benchmark) {
  const project::CaseSelection& cases = benchmark.cases;
  std::vector<std::string> parts;
  if (cases.harness != project::Harness::automatic)
    parts.push_back(fmt::format("HARNESS {}", static_cast<int>(cases.harness)));
  if (cases.filter) parts.push_back("CASES " + *cases.filter);
  if (cases.shard) parts.push_back(fmt::format("SHARD {}/{}", cases.shard->index, cases.shard->count));
  return join(parts, " ");
}

}  // namespace

std::vector<const project::ParameterCase*> Timing::chosen_combinations() const {
  const project::Benchmark& benchmark = workbench_.benchmark();
  const auto& all = workbench_.combinations();
  if (all.front().name.empty()) return {&all.front()};

  const Pattern filter(benchmark.cases.filter.value_or(""), "CASES");
  std::vector<const project::ParameterCase*> chosen;
  for (const project::ParameterCase& one : all)
    if (filter.search(one.name)) chosen.push_back(&one);
  if (chosen.empty())
    fail("CASES \"{}\" matches no case of {}, whose first is {}", *benchmark.cases.filter, benchmark.name,
         all.front().name);
  if (const auto& shard = benchmark.cases.shard) {
    // An exponent is fitted to times of one machine, so one shard gets all the sizes.
    int turn = 0;
    std::erase_if(chosen, [&](auto*) {
      return (benchmark.gate.max_exponent ? 0 : turn++) % shard->count != shard->index - 1;
    });
  }
  return chosen;
}

store::InputWatch& Timing::watch() {
  const std::string& combination = workbench_.combination().name;
  if (!watches_.contains(combination)) {
    watches_.try_emplace(combination,
                         workbench_.prepare(project::Side::candidate, project::VariantKind::timed).first,
                         workbench_.project().workspace());
  }
  return watches_.at(combination);
}

store::Subject Timing::subject() { return watch().subject(); }

store::Subjects Timing::subjects() {
  store::Subjects subjects;
  for (const auto& [combination, watch] : watches_) subjects[combination] = watch.subject();
  return subjects;
}

std::vector<analysis::CaseResult> Timing::measure_combination(
    const std::optional<project::Baseline>& baseline) {
  const project::ParameterCase& combination = workbench_.combination();
  analysis::CaseResult one{.name = combination.name, .combination = combination.name};
  for (const auto& [name, value] : combination.values) one.arguments.push_back({name, value});
  try {
    one.result = measure_program(workbench_, baseline);
  } catch (const RunFailed& failure) {
    if (combination.name.empty()) throw;
    one.status = analysis::CaseStatus::failed;
    one.message = failure.what();
  }
  return {std::move(one)};
}

void Timing::measure(const std::optional<project::Baseline>& baseline) {
  const project::Benchmark& benchmark = workbench_.benchmark();
  analysis::Suite suite{
      .name = benchmark.name, .shard = benchmark.cases.shard, .max_exponent = benchmark.gate.max_exponent};
  watches_.clear();
  for (const project::ParameterCase* combination : chosen_combinations()) {
    workbench_.select(combination->name);
    watch();
    for (analysis::CaseResult& one : measure_combination(baseline)) suite.cases.push_back(std::move(one));
  }
  suite.time = timestamp_now();
  analysis::judge_suite(suite);

  outcome_ = {.name = suite.name, .label = suite.name};
  if (suite.cases.size() == 1 && suite.cases.front().name.empty()) {
    outcome_.whole = std::move(suite.cases.front().result);
    return;
  }
  for (analysis::CaseResult& one : suite.cases) {
    if (!one.result) continue;
    one.result->benchmark = suite.name;
    one.result->name = one.name;
  }
  outcome_.suite = std::move(suite);
}

bool Timing::reuse(const store::Update& update) {
  for (const project::ParameterCase* combination : chosen_combinations()) {
    workbench_.select(combination->name);
    if (update.newest()) watch().assume_outputs_of(*update.newest());
    watch();
  }
  auto stored = update.current_timing(store::merged(subjects()), selection_of(workbench_.benchmark()),
                                      workbench_.device().describe());
  if (stored) outcome_ = std::move(*stored);
  return is_reused_ = stored.has_value();
}

void Timing::put_into(store::Update& update, store::CommandKind origin) {
  const std::string selection = selection_of(workbench_.benchmark());
  if (outcome_.whole) {
    update.put_timing(*outcome_.whole, subject(), selection, origin);
  } else {
    update.put_cases(*outcome_.suite, subjects(), selection, origin);
  }
}

void Timing::require_all_cases() const {
  const std::size_t failed = outcome_.suite ? outcome_.suite->count(analysis::CaseStatus::failed) : 0;
  if (failed > 0)
    throw StoredFailure(fmt::format("{} of {} could not run", counted_noun(failed, "case"), outcome_.name));
}

}  // namespace cppbench::workflow
