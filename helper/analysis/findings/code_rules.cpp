// The rules that read the hot machine code.

#include <algorithm>

#include "analysis/annotate/loops.h"
#include "analysis/findings/rules.h"
#include "support/text.h"
#include "support/warnings/findings.h"
#include "symbols/code/data_flow.h"

namespace cppbench::analysis {
namespace {

using recording::SimulatedCost;

// A line's parts add up, so a smaller one than a finding needs is still looked at.
constexpr double kPartOfAFinding = 0.2;

// A shorter loop spends its time in starting and ending, and gains nothing from vectors.
constexpr double kFewestTripsForVectors = 16;
constexpr double kLeastShareOfItsFunction = 0.7;

// Rough costs on a recent core. They only divide the time that was measured, and cap what a cause may claim
// of it.
constexpr double kInstructionNs = 0.15;
constexpr double kL1MissNs = 4;
constexpr double kLastLevelMissNs = 120;
constexpr double kMispredictionNs = 6;

// Walking through an array misses once in each cache line, and the processor's prefetching hides that.
constexpr double kLeastMissRate = 0.3;
constexpr double kLeastMispredictionRate = 0.2;

double modelled_miss_ns(const SimulatedCost& cost) {
  return kL1MissNs * cost.l1_misses + kLastLevelMissNs * cost.ll_misses;
}
double modelled_misprediction_ns(const SimulatedCost& cost) { return kMispredictionNs * cost.mispredictions; }

struct HotBody {
  const Measurements& measured;
  const KeptBody& kept;
  DecodedBody decoded{kept};

  /// The instruction's own line, the one that it was inlined at, or the hottest that calls its library
  /// function.
  std::optional<UserLine> user_line_at(std::size_t index) const {
    const std::vector<FunctionProfile>& functions = measured.profile.functions;
    symbols::CodeBody::Span span = span_holding(kept.code, decoded.instructions[index].address);
    while (span.context >= 0) {
      const symbols::CodeBody::Context& context = kept.code.contexts[span.context];
      if (context.function < functions.size() && functions[context.function].category == Category::user &&
          span.file >= 0)
        return UserLine{functions[context.function].id, measured.code.sources[span.file].path, span.line};
      span = {.context = context.parent, .file = context.file, .line = context.line};
    }
    const std::uint32_t host = kept.code.contexts.front().function;
    if (host >= functions.size()) return std::nullopt;
    return heaviest_line(
        measured.time_through([&](symbols::FunctionId id) { return id == functions[host].id; }));
  }

  std::string remark_on(Loop loop) const {
    for (std::size_t index = loop.first; index <= loop.last; ++index) {
      const symbols::CodeBody::Span span = span_holding(kept.code, decoded.instructions[index].address);
      if (span.file < 0) continue;
      const auto& remarks = measured.code.sources[span.file].remarks;
      if (const auto remark = remarks.find(span.line); remark != remarks.end()) return remark->second;
    }
    return "";
  }

  /// The part of the loop's measured time that a modelled cost in it explains. A loop that runs as fast as
  /// its instructions allow has none to explain, whatever the model says: real predictors and prefetchers are
  /// better.
  double time_explained_by(double modelled_ns, std::size_t index) const {
    const Loop loop = decoded.stalls.innermost_loop(index);
    SimulatedCost all;
    for (std::size_t other = loop.first; other <= loop.last; ++other) all += decoded.simulated[other];
    const double stalled_ns = std::max(weight_in(decoded, loop) - kInstructionNs * all.executions, 0.0);
    return modelled_ns * std::min(stalled_ns / (modelled_miss_ns(all) + modelled_misprediction_ns(all)), 1.0);
  }
};

template <typename Look>
std::vector<Suspicion> in_hot_bodies(const Measurements& measured, Look look) {
  std::vector<Suspicion> suspicions;
  const double least_ns = kPartOfAFinding * measured.least_at_stake_ns;
  for (const KeptBody& kept : measured.code.bodies) {
    if (kept.own_weight() < least_ns) continue;
    const HotBody body{measured, kept};
    look(body, [&](std::size_t index, double at_stake_ns, Warning evidence) {
      if (const auto line = at_stake_ns >= least_ns ? body.user_line_at(index) : std::nullopt)
        suspicions.push_back({*line, at_stake_ns, std::move(evidence)});
    });
  }
  return suspicions;
}

}  // namespace

std::vector<Suspicion> scalar_loops(const Measurements& measured) {
  return in_hot_bodies(measured, [](const HotBody& body, const auto& suspect) {
    for (const Loop loop : hot_inner_loops(body.decoded, 0)) {
      const double weight = weight_in(body.decoded, loop);
      const std::optional<double> trips = trips_of(body.decoded, loop);
      const bool is_long = trips ? *trips >= kFewestTripsForVectors
                                 : weight >= kLeastShareOfItsFunction * body.kept.own_weight();
      if (!is_long || !could_use_vectors(body.kept.code.architecture, body.decoded, loop)) continue;
      const std::string remark = body.remark_on(loop);
      suspect(loop.last, weight,
              warnings::kScalarLoop(remark.empty() ? "" : " The compiler says: " + remark));
    }
  });
}

std::vector<Suspicion> missing_loads(const Measurements& measured) {
  return in_hot_bodies(measured, [](const HotBody& body, const auto& suspect) {
    for (std::size_t index = 0; index < body.decoded.instructions.size(); ++index) {
      const SimulatedCost& cost = body.decoded.simulated[index];
      if (cost.l1_misses <= kLeastMissRate * cost.executions ||
          symbols::data_flow(body.kept.code.architecture, body.decoded.instructions[index]).loads.none())
        continue;
      suspect(index, body.time_explained_by(modelled_miss_ns(cost), index),
              warnings::kMissingLoad(100 * cost.l1_misses / cost.executions,
                                     100 * cost.ll_misses / cost.executions));
    }
  });
}

std::vector<Suspicion> mispredicted_branches(const Measurements& measured) {
  return in_hot_bodies(measured, [](const HotBody& body, const auto& suspect) {
    for (std::size_t index = 0; index < body.decoded.instructions.size(); ++index) {
      const SimulatedCost& cost = body.decoded.simulated[index];
      // The model guesses an indirect jump's last target, which says nothing of a real predictor.
      if (body.decoded.instructions[index].flow != symbols::Flow::branch ||
          cost.mispredictions <= kLeastMispredictionRate * cost.executions)
        continue;
      suspect(index, body.time_explained_by(modelled_misprediction_ns(cost), index),
              warnings::kMispredictedBranch(100 * cost.mispredictions / cost.executions,
                                            format_quantity(cost.executions)));
    }
  });
}

}  // namespace cppbench::analysis
