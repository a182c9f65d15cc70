#include "workflow/timing.h"

#include "support/text.h"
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

void Timing::measure(const std::optional<project::Baseline>& baseline,
                     const std::function<std::optional<FirstRun>()>& run_first) {
  // What an earlier command took for outputs is judged anew.
  watches_.clear();
  cases_.emplace(workbench_, baseline, [this] { watch(); });
  analysis::Suite suite = cases_->measure(run_first && cases_->is_one_program() ? run_first() : std::nullopt);
  outcome_ = {.name = suite.name, .label = suite.name};
  if (suite.cases.size() != 1 || !suite.cases.front().name.empty()) {
    outcome_.suite = std::move(suite);
    return;
  }
  if (!suite.cases.front().result) throw RunFailed(suite.cases.front().message);
  outcome_.whole = std::move(suite.cases.front().result);
}

bool Timing::reuse(const store::Update& update) {
  cases_.emplace(workbench_, std::nullopt, [&] {
    store::InputWatch& inputs = watch();
    if (update.newest()) inputs.assume_outputs_of(*update.newest());
  });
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
