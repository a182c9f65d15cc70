#include "analysis/findings/findings.h"

#include <algorithm>
#include <array>

#include "analysis/findings/rules.h"

namespace cppbench::analysis {
namespace {

constexpr std::size_t kMostFindings = 5;
constexpr double kLeastShareAtStake = 0.1;
constexpr std::uint64_t kFewestSamplesForFindings = 100;

struct FindingRule {
  std::vector<Suspicion> (*suspect)(const Measurements&);
  const char* advice;
};

constexpr std::array<FindingRule, 7> kFindingRules{{
    {scalar_loops,
     "Let it be vectorised: -O3, a bound in a local variable, __restrict or, for a sum of floats, "
     "-ffast-math."},
    {missing_loads, "Visit the data in the order in which it lies, or make it smaller."},
    {mispredicted_branches, "Sort or group the data, or compute the result without a branch."},
    {small_allocations, "Reserve, reuse one buffer, or keep small objects on the stack or in a pool."},
    {small_system_calls, "Buffer the data, and hand it over in larger pieces."},
    {contended_locks, "Do less while the lock is held, or give each thread data of its own."},
    {quadratic_calls, "If it compares each item with the others, sort them or use a hash table."},
}};

double least_at_stake_ns(const Profile& profile, const Observations& sampled) {
  // A program that mostly waits runs for longer than it computes. One that was kept from its core does not.
  double busy_ns = profile.total;
  for (const StackTally& wait : sampled.waits) busy_ns += sampled.per_run(wait.duration_ns);
  return kLeastShareAtStake * std::max(profile.total, std::min(profile.median_ns.value_or(0), busy_ns));
}

}  // namespace

std::optional<UserLine> Measurements::user_line_of(std::span<const symbols::LocationId> stack,
                                                   std::optional<symbols::FunctionId> function) const {
  for (const symbols::LocationId location : stack) {
    const std::span<const symbols::FunctionId> functions = symbolizer.functions_at(location);
    for (auto id = functions.rbegin(); id != functions.rend(); ++id) {
      const symbols::Function& known = symbolizer.function(*id);
      if (function ? *id != *function : known.origin != symbols::Origin::user || known.file.empty()) continue;
      symbols::SourceLine place = symbols::line_in_function(symbolizer, location, *id);
      return UserLine{*id, std::move(place.file), place.line};
    }
  }
  return std::nullopt;
}

bool Measurements::passes_through(std::span<const symbols::LocationId> stack,
                                  const FunctionTest& test) const {
  return std::ranges::any_of(stack, [&](symbols::LocationId location) {
    return std::ranges::any_of(symbolizer.functions_at(location), test);
  });
}

std::map<UserLine, double> Measurements::time_through(const FunctionTest& test,
                                                      std::optional<symbols::FunctionId> function) const {
  std::map<UserLine, double> times;
  for (const SampledStack& stack : evidence.sampled->samples) {
    if (!passes_through(stack.locations, test)) continue;
    if (const auto line = user_line_of(stack.locations, function))
      times[*line] += evidence.sampled->per_run(stack.weight);
  }
  return times;
}

std::optional<UserLine> heaviest_line(const std::map<UserLine, double>& times) {
  const auto heaviest = std::ranges::max_element(times, {}, [](const auto& entry) { return entry.second; });
  return heaviest == times.end() ? std::nullopt : std::optional(heaviest->first);
}

std::vector<Finding> find_causes(const Profile& profile, const Evidence& evidence, const KeptCode& code,
                                 symbols::Symbolizer& symbolizer) {
  if (!profile.event_is_time || profile.quality.samples < kFewestSamplesForFindings) return {};
  const Measurements measured{profile, evidence, code, symbolizer,
                              least_at_stake_ns(profile, *evidence.sampled)};
  std::vector<Finding> findings;
  for (const FindingRule& rule : kFindingRules) {
    // A line may have been inlined in several places, or unrolled. It is told of by its gravest part.
    std::vector<Suspicion> suspicions = rule.suspect(measured);
    std::ranges::sort(suspicions, std::greater(), &Suspicion::at_stake_ns);
    std::map<UserLine, Suspicion> by_line;
    for (const Suspicion& suspicion : suspicions) {
      const auto [entry, is_new] = by_line.try_emplace(suspicion.place, suspicion);
      if (!is_new) entry->second.at_stake_ns += suspicion.at_stake_ns;
    }
    for (const auto& [place, suspicion] : by_line) {
      const auto function = std::ranges::find(profile.functions, place.function, &FunctionProfile::id);
      if (suspicion.at_stake_ns < measured.least_at_stake_ns || function == profile.functions.end()) continue;
      findings.push_back({std::string(suspicion.evidence.kind),
                          static_cast<std::uint32_t>(function - profile.functions.begin()), place.file,
                          place.line, suspicion.at_stake_ns, suspicion.evidence.text, rule.advice});
    }
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::at_stake_ns);
  findings.resize(std::min(findings.size(), kMostFindings));
  return findings;
}

}  // namespace cppbench::analysis
