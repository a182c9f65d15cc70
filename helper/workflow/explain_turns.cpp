#include "workflow/explain_turns.h"

#include <algorithm>

#include "analysis/explain/source_change.h"
#include "analysis/explain/turn_diff.h"
#include "project/copy/private_place.h"

namespace cppbench::workflow {
namespace {

using project::Side;

constexpr double kMostTurns = 8;
constexpr double kFewestTurns = 2;

// The runs' ratio may scale the profiles only if main() is this share of the process's time, and user mode
// this share of its CPU time. Otherwise the two measure different things.
constexpr double kShareThatProfileSees = 0.9;

/// The ratio that the two profiles' totals would have on a machine of constant speed, if the runs tell it.
std::optional<double> paired_profile_ratio(const analysis::BenchResult& result) {
  const auto profile_sees = [](const analysis::SideResult& runs) {
    const double user_ns = runs.typical(analysis::kUserTime).value_or(0);
    return runs.summary.median_ns >=
               kShareThatProfileSees * runs.typical(analysis::kProcessTime).value_or(0) &&
           user_ns >= kShareThatProfileSees * (user_ns + runs.typical(analysis::kSystemTime).value_or(0));
  };
  const analysis::Comparison& comparison = *result.comparison;
  const analysis::PairedRatio* cpu = comparison.find(analysis::kCpuTime);
  if (cpu == nullptr || !profile_sees(result.candidate) || !profile_sees(comparison.baseline))
    return std::nullopt;
  return cpu->ratio;
}

/// How to sample what a metric is made of.
struct TurnPlan {
  device::RecordRequest request;
  std::size_t turns = 0;
  analysis::StackChoice choice{.weighs_waits = true};
  std::optional<double> true_ratio;

  bool gives_usual_samples() const { return request.event.empty() && !choice.outside_main; }
};

TurnPlan plan_turns(PassSession& candidate, const analysis::BenchResult& result, const std::string& metric) {
  TurnPlan plan{sampling_request(candidate)};
  // The number is even, so that each side goes first as often as the other.
  const double runs = plan.request.max_time_s * 1e9 / candidate.plain()->process_ns;
  plan.turns = 2 * static_cast<std::size_t>(std::clamp(runs, kFewestTurns, kMostTurns) / 2);
  plan.request.wanted_samples = plan.request.wanted_samples / plan.turns + 1;
  plan.request.max_time_s /= static_cast<double>(plan.turns);
  if (metric == analysis::kPeakMemory) {
    // Each page that becomes resident faults once, whoever allocated it, and every run has the same faults.
    plan = {{.event = "page-faults", .wanted_samples = 1, .max_time_s = plan.request.max_time_s}, 2, {}};
  } else if (metric == analysis::kStartup) {
    plan.choice.outside_main = true;
  } else if (metric != analysis::kTail) {  // a median says nothing of what the slow runs add
    plan.true_ratio = paired_profile_ratio(result);
  }
  if (metric == analysis::kCpuTime) plan.choice.weighs_waits = false;
  return plan;
}

analysis::Profile profile_with_holding_waits(analysis::Observations sampled,
                                             symbols::Symbolizer& symbolizer) {
  for (analysis::StackTally& wait : sampled.waits) wait.duration_ns = wait.holding_ns;
  return analysis::join_passes({.sampled = std::move(sampled)}, symbolizer);
}

analysis::CodeComparison source_comparison(Workbench& workbench) {
  BySide<fs::path> mirrors;
  for (const Side side : kSides)
    mirrors[side] = workbench.prepare(side, project::VariantKind::timed).first.mirror;
  return [mirrors](const symbols::Function* before, const symbols::Function* after) {
    const symbols::Function& known = after != nullptr ? *after : *before;
    if (known.origin != symbols::Origin::user || known.line == 0) return false;
    const auto source_of = [&](Side side, const symbols::Function* function) {
      const fs::path file = project::mirrored(mirrors[side], (function != nullptr ? *function : known).file);
      return fs::is_regular_file(file) ? read_file(file) : "";
    };
    std::string own = source_of(Side::candidate, after);
    std::string other = source_of(Side::baseline, before);
    if (after == nullptr) std::swap(own, other);
    return analysis::function_text_differs(own, known.line, other);
  };
}

}  // namespace

analysis::ProfileDiff compare_in_turns(const BySide<PassSession*>& sessions,
                                       const analysis::BenchResult& result, const std::string& metric) {
  const TurnPlan plan = plan_turns(*sessions.candidate, result, metric);
  sessions.candidate->announce(format::Pass::samples, "Sampling the two sides in turns");
  BySide<std::vector<analysis::Observations>> recorded;
  for (std::size_t turn = 0; turn < 2 * plan.turns; ++turn) {
    const Side side = turn % 4 == 0 || turn % 4 == 3 ? Side::candidate : Side::baseline;
    PassSession& session = *sessions[side];
    recorded[side].push_back(session.observe(session.timed_program(false), plan.request, plan.choice));
  }

  BySide<analysis::SampledTurns> profiles;
  for (const Side side : kSides) {
    symbols::Symbolizer& symbolizer = sessions[side]->symbolizer();
    analysis::Observations all = analysis::combined(recorded[side]);
    profiles[side].whole = profile_with_holding_waits(all, symbolizer);
    for (analysis::Observations& turn : recorded[side])
      profiles[side].turns.push_back(profile_with_holding_waits(std::move(turn), symbolizer));
    // A tail is made of runs that differ from the others, so their spread is no noise.
    if (metric == analysis::kTail) profiles[side].turns = {profiles[side].whole};
    if (plan.gives_usual_samples()) sessions[side]->take_samples(std::move(all));
  }
  analysis::ProfileDiff diff = analysis::diff_turns(profiles.baseline, profiles.candidate, plan.true_ratio,
                                                    source_comparison(sessions.candidate->workbench()));
  diff.per_iteration = result.per_iteration;
  diff.outside_main = plan.choice.outside_main;
  return diff;
}

}  // namespace cppbench::workflow
