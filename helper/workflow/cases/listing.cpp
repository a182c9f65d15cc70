#include "workflow/cases/listing.h"

#include <algorithm>
#include <map>
#include <set>

#include "support/error.h"
#include "support/interrupt.h"
#include "support/pattern.h"
#include "support/text.h"
#include "support/warnings/cases.h"

namespace cppbench::workflow {
namespace {

using format::cases::Task;
using recording::LoggedCase;

/// The names that cases of more than one scope have, as when each of Catch2's tests has its "insert".
std::set<std::string> names_in_several_scopes(const BySide<Listing>& listings) {
  std::set<std::string> shared;
  for (const project::Side side : kSides) {
    std::map<std::string, std::string> first_scopes;
    for (const LoggedCase& listed : listings[side].cases) {
      if (first_scopes.try_emplace(*listed.name, listed.scope).first->second != listed.scope)
        shared.insert(*listed.name);
    }
  }
  return shared;
}

std::vector<std::string> distinct_names(const Listing& listing, const std::set<std::string>& needing_scope) {
  std::vector<std::string> names;
  for (const LoggedCase& listed : listing.cases) {
    const std::string name = listed.name->empty() ? "[no name]" : *listed.name;
    names.push_back(needing_scope.contains(*listed.name) ? listed.scope + '/' + name : name);
  }
  std::set<std::string> taken(names.begin(), names.end());
  std::map<std::string, int> repeats;
  for (std::string& name : names) {
    int& number = repeats[name];
    if (++number == 1) continue;
    while (!taken.insert(fmt::format("{} #{}", name, number)).second) ++number;
    name = fmt::format("{} #{}", name, number);
  }
  return names;
}

Case case_from(const LoggedCase& listed, const std::string& name) {
  Case made{.outcome = {.name = name, .family = listed.family.empty() ? name : listed.family},
            .has_threads = listed.has_threads};
  for (std::size_t index = 0; index < listed.arguments.size(); ++index) {
    const recording::CaseFigure& argument = listed.arguments[index];
    made.outcome.arguments.push_back({argument.name.empty() ? fmt::format("range({})", index) : argument.name,
                                      fmt::format("{:.0f}", argument.value)});
  }
  return made;
}

void keep_matching_cases(std::vector<Case>& cases, const std::string& filter) {
  constexpr std::size_t kExamples = 8;
  std::vector<std::string> examples;
  for (std::size_t index = 0; index < std::min(cases.size(), kExamples); ++index)
    examples.push_back(printable(cases[index].outcome.name));
  const std::size_t count = cases.size();

  const Pattern pattern(filter, "CASES");
  std::erase_if(cases, [&](const Case& each) { return !pattern.search(each.outcome.name); });
  if (std::none_of(cases.begin(), cases.end(),
                   [](const Case& each) { return each.sides.candidate.has_value(); })) {
    fail("CASES is `{}`, which matches none of the {}: {}{}", printable(filter), counted_noun(count, "case"),
         join(examples, ", "), count > kExamples ? ", ..." : "");
  }
}

/// Deals the cases out in the order of their names, which is the same on every machine.
void keep_shard(std::vector<Case>& cases, project::Shard shard, bool keeps_families) {
  const auto unit_of = [&](const Case& each) {
    return keeps_families ? each.outcome.family : each.outcome.name;
  };
  std::map<std::string, int> shards;
  for (const Case& each : cases) shards[unit_of(each)];
  int dealt = 0;
  for (auto& [unit, its_shard] : shards) its_shard = dealt++ % shard.count + 1;
  std::erase_if(cases, [&](const Case& each) { return shards[unit_of(each)] != shard.index; });
}

}  // namespace

std::string orders_despite(const Refusals& refusals, const std::vector<format::cases::Order>& orders) {
  std::vector<format::cases::Order> all;
  for (const auto& [id, refusal] : refusals) all.push_back({.id = id, .task = Task::omit});
  all.insert(all.end(), orders.begin(), orders.end());
  return recording::encode_orders(std::move(all));
}

std::vector<LoggedCase> logged_cases(const device::RunResult& run) {
  std::vector<std::string_view> of_ranks;
  of_ranks.reserve(run.ranks.size());
  for (const device::Rank& rank : run.ranks) of_ranks.push_back(rank.case_log);
  std::vector<LoggedCase> log = of_ranks.size() > 1
                                    ? recording::read_case_logs(of_ranks, run.failure.has_value())
                                    : recording::read_case_log(run.case_log);
  if (run.open_case == 0) return log;
  auto open = std::ranges::find(log, run.open_case, &LoggedCase::id);
  if (open == log.end()) open = log.insert(open, LoggedCase{.id = run.open_case});
  if (!open->refusal)
    open->refusal = {.message = run.failure.value_or("the program exited in the middle of it.")};
  return log;
}

Listing list_cases(const Executor& executor, device::ProgramId program) {
  Listing listing;
  std::set<std::uint64_t> known;
  for (bool is_whole = false; !is_whole;) {
    const std::string orders =
        orders_despite(listing.refusals, {{.id = format::cases::kEveryOtherCase, .task = Task::list}});
    const device::RunResult run = executor.run({&program, 1}, {&orders, 1}).at(0);
    throw_if_interrupted();
    listing.failure = run.failure;
    const std::string_view output = trim(run.output);
    listing.output =
        output.empty() ? "" : "The end of its output:\n" + printable_lines(last_lines(output, 20));
    is_whole = true;
    for (const LoggedCase& logged : logged_cases(run)) {
      if (logged.name && known.insert(logged.id).second) listing.cases.push_back(logged);
      if (logged.refusal && listing.refusals.try_emplace(logged.id, *logged.refusal).second) is_whole = false;
    }
  }
  if (listing.cases.size() >= format::cases::kMostCases)
    fail("the program reaches {} cases or more. Is a case inside an endless loop?",
         format_count(listing.cases.size()));
  return listing;
}

std::vector<Case> pair_cases(const BySide<Listing>& listings) {
  const std::set<std::string> needing_scope = names_in_several_scopes(listings);
  std::vector<Case> cases;
  std::map<std::string, std::size_t> indices;
  for (const project::Side side : kSides) {
    const std::vector<std::string> names = distinct_names(listings[side], needing_scope);
    for (std::size_t index = 0; index < names.size(); ++index) {
      const LoggedCase& listed = listings[side].cases[index];
      const auto [entry, is_first] = indices.try_emplace(names[index], cases.size());
      if (is_first) cases.push_back(case_from(listed, names[index]));
      Case& found = cases[entry->second];
      found.sides[side] = {.order = {.id = listed.id}};
      if (!found.sides.candidate) found.end(analysis::CaseStatus::gone, "only the baseline has it");
      const auto refusal = listings[side].refusals.find(listed.id);
      if (refusal != listings[side].refusals.end() && found.is_live())
        refuse_case(found, side, refusal->second);
    }
  }
  return cases;
}

void select_cases(std::vector<Case>& cases, const project::CaseSelection& selection, bool keeps_families) {
  if (cases.front().outcome.name.empty()) {
    if (selection.filter)
      fail("CASES is `{}`, but the program has no cases to choose from: no harness, loops or PARAMETER",
           printable(*selection.filter));
    return;
  }
  if (selection.filter) keep_matching_cases(cases, *selection.filter);
  if (selection.shard) keep_shard(cases, *selection.shard, keeps_families);
}

void refuse_case(Case& refused, project::Side side, const recording::Refusal& refusal) {
  if (side == project::Side::candidate)
    return refused.end(refusal.is_skip ? analysis::CaseStatus::skipped : analysis::CaseStatus::failed,
                       refusal.message);
  refused.sides.baseline.reset();
  refused.warmups = refused.rounds = {};
  refused.warnings.push_back(
      warnings::kBaselineRefusesCase(refusal.is_skip ? "skips" : "fails", printable_lines(refusal.message)));
}

}  // namespace cppbench::workflow
