#include "store/shards.h"

#include <algorithm>
#include <set>

#include "support/text.h"
#include "support/warnings/results.h"

namespace cppbench::store {
namespace {

struct JoinedShards {
  std::size_t outcome = 0;  // its index
  std::string kinship;
  std::set<int> indices;
};

/// What the shards of one run have in common. A shard that was dealt no case cannot tell its build.
std::string kinship_of(const report::Outcome& outcome) {
  const auto results = outcome.results();
  if (results.empty()) return "";
  const project::BuildFacts& build = results.front()->candidate.build;
  return join(
      {build.commit.value_or(""), build.compiler, build.configuration, results.front()->machine.architecture},
      "\n");
}

void add_shard(report::Outcome shard, report::Outcome& joined) {
  analysis::Suite& suite = *joined.suite;
  for (analysis::CaseResult& one : shard.suite->cases) {
    one.folder = (shard.folder / one.folder).lexically_relative(joined.folder);
    suite.cases.push_back(std::move(one));
  }
  suite.scaling.insert(suite.scaling.end(), shard.suite->scaling.begin(), shard.suite->scaling.end());
  suite.time = std::min(suite.time, shard.suite->time);
  suite.gate.status = std::max(suite.gate.status, shard.suite->gate.status);
  suite.gate.undecided |= shard.suite->gate.undecided;
  add_warnings(suite.gate.findings, shard.suite->gate.findings);
  add_warnings(suite.warnings, shard.suite->warnings);
}

void finish_joining(const std::set<int>& indices, analysis::Suite& suite) {
  std::vector<std::string> missing;
  for (int index = 1; index <= suite.shard->count; ++index)
    if (!indices.contains(index)) missing.push_back(fmt::format("{}/{}", index, suite.shard->count));
  // One shard alone says so in its headline, and is what a job of its own reports.
  if (indices.size() == 1) return;
  suite.shard.reset();
  if (missing.empty()) return;
  suite.gate.status = analysis::GateStatus::failed;
  suite.gate.findings.push_back(warnings::kShardsMissing(join(missing, ", ")));
}

}  // namespace

std::vector<report::Outcome> with_shards_joined(std::vector<report::Outcome> outcomes) {
  std::vector<report::Outcome> joined;
  std::vector<JoinedShards> groups;
  for (report::Outcome& outcome : outcomes) {
    if (!outcome.suite || !outcome.suite->shard || !outcome.is_current()) {
      joined.push_back(std::move(outcome));
      continue;
    }
    const project::Shard shard = *outcome.suite->shard;
    const std::string kinship = kinship_of(outcome);
    const auto group = std::find_if(groups.begin(), groups.end(), [&](const JoinedShards& other) {
      const report::Outcome& first = joined[other.outcome];
      return first.name == outcome.name && first.suite->shard->count == shard.count &&
             !other.indices.contains(shard.index) &&
             (other.kinship == kinship || other.kinship.empty() || kinship.empty());
    });
    if (group == groups.end()) {
      groups.push_back({joined.size(), kinship, {shard.index}});
      joined.push_back(std::move(outcome));
    } else {
      group->indices.insert(shard.index);
      group->kinship = std::max(group->kinship, kinship);
      add_shard(std::move(outcome), joined[group->outcome]);
    }
  }
  for (const JoinedShards& group : groups) finish_joining(group.indices, *joined[group.outcome].suite);
  return joined;
}

}  // namespace cppbench::store
