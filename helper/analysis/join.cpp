#include "analysis/join.h"

#include <algorithm>
#include <set>

#include "analysis/balance.h"
#include "analysis/heap/heap_join.h"
#include "analysis/join_check.h"
#include "analysis/ledger.h"
#include "analysis/ranks/rank_join.h"
#include "analysis/varying_work.h"
#include "support/text.h"
#include "support/warnings/profile.h"

namespace cppbench::analysis {
namespace {

using symbols::FunctionId;
using symbols::Origin;

// Below this, one standard error of a 50% share is more than 2.5 points.
constexpr std::uint64_t kFewSamples = 400;

class PassJoiner {
 public:
  PassJoiner(const Evidence& evidence, symbols::Symbolizer& symbolizer)
      : evidence_(evidence), symbolizer_(symbolizer) {}

  Profile join() && {
    if (evidence_.counts) read_counts(*evidence_.counts);
    if (evidence_.sampled) add_samples(*evidence_.sampled);
    if (evidence_.system_calls) add_system_calls(*evidence_.system_calls);
    if (evidence_.heap)
      book_heap(
          *evidence_.heap, [&](const HeapStack& stack) { return call_path(stack); }, ledger_);
    // The sampled run is asked first: tracing system calls slows some threads, and so lengthens others'
    // waits.
    for (const auto* source : {&evidence_.sampled, &evidence_.system_calls})
      if (!profile_.has_waits && *source && (*source)->facts.has_waits) add_waits(**source);
    for (const auto& [function, durations] : evidence_.traced)
      if (is_measured(function)) ledger_.add_durations(function, durations);
    if (evidence_.simulated) add_simulated(*evidence_.simulated);
    ledger_.add_counts(counted_, evidence_.counts ? evidence_.counts->iterations.value_or(1) : 1);

    std::move(ledger_).write([&](FunctionId id) { return symbolizer_.function(id); }, profile_);
    if (evidence_.heap) finish_heap(*evidence_.heap, symbolizer_, profile_);
    if (profile_.system_calls) finish_system_calls(*profile_.system_calls);
    if (evidence_.sampled && !evidence_.sampled->ranks.empty() && profile_.event_is_time)
      profile_.ranks = divide_among_ranks(*evidence_.sampled, source_of_waits_, profile_);
    profile_.quality.balance_breaches = count_balance_breaches(profile_);
    judge_quality();
    check_join(profile_);
    if (evidence_.recount) judge_work(*evidence_.recount);
    return std::move(profile_);
  }

 private:
  void read_counts(const recording::Counts& counts) {
    counted_ = identify(counts);
    profile_.quality.partial = counts.partial;
    warn(counts.notes);
  }

  /// A timeline goes on while any thread is in a case's loop, and so has what the others do in their pauses.
  bool is_measured(FunctionId function) const {
    const bool is_case = evidence_.counts && evidence_.counts->iterations;
    return origin(function) != Origin::harness && (!is_case || counted_.calls().contains(function));
  }

  void judge_work(const Recount& recount) {
    const auto variation = recount.counts
                               ? find_varying_work(profile_, identify(*recount.counts),
                                                   recount.counts->iterations.value_or(1), recount.slowdown)
                               : find_work_to_deadline(profile_, recount.slowdown);
    profile_.same_work = !variation;
    if (variation) warn({*variation});
  }

  CountedCalls identify(const recording::Counts& counts) {
    std::vector<std::optional<FunctionId>> identities;
    identities.reserve(counts.functions.size());
    std::set<std::optional<FunctionId>> partly_counted;  // a count that is too low is worse than none
    for (const recording::HookedFunction& hooked : counts.functions) {
      identities.emplace_back(symbolizer_.hooked_function(hooked));
      if (!hooked.fully_counted) partly_counted.insert(identities.back());
    }
    for (std::optional<FunctionId>& identity : identities)
      if (partly_counted.contains(identity) || origin(*identity) == Origin::harness) identity.reset();
    return {counts, identities};
  }

  void add_samples(const Observations& sampled) {
    profile_.sampler = sampled.facts.sampler;
    profile_.event = sampled.event.name;
    profile_.event_is_time = sampled.event.is_time;
    Quality& quality = profile_.quality;
    quality.runs = sampled.runs;
    quality.lost_samples = sampled.lost_samples;
    quality.unmeasured_samples = sampled.unmeasured_samples;
    for (const SampledStack& stack : sampled.samples) {
      quality.samples += stack.samples;
      if (stack.truncated) quality.truncated_stacks += stack.samples;
      const CallPath path = call_path(stack);
      if (path.truncated) rootless_samples_ += stack.samples;
      ledger_.add_cost(path, {.samples = stack.samples, .weight = sampled.per_run(stack.weight)});
    }
    warn(sampled.facts.notes);
  }

  void add_waits(const Observations& source) {
    profile_.has_waits = true;
    source_of_waits_ = &source;
    for (const StackTally& wait : source.waits)
      ledger_.add_cost(call_path(wait), {.wait_ns = source.per_run(wait.duration_ns)});
  }

  void add_simulated(const SimulatedRun& run) {
    profile_.simulated = run.total;
    for (const auto& [location, cost] : run.instructions) {
      const FunctionId function = symbolizer_.functions_at(location).back();
      if (origin(function) != Origin::harness) ledger_.add_simulated(function, cost);
    }
  }

  void add_system_calls(const Observations& traced) {
    profile_.system_calls.emplace().startup = traced.unmeasured_system_calls;
    for (const StackTally& tally : traced.system_calls) {
      add_to(by_call_[tally.system_call], tally, traced);
      CallPath path = call_path(tally);
      while (!path.functions.empty() && origin(path.functions.back()) != Origin::user)
        path.functions.pop_back();
      if (path.functions.empty()) continue;
      ledger_.add_system_calls(path, tally.system_call, traced.per_run(tally.count));
      add_to(by_function_[path.functions.back()][tally.system_call], tally, traced);
    }
    warn(traced.facts.notes);
  }

  void finish_system_calls(SystemCalls& calls) {
    for (const auto& [name, total] : by_call_) calls.by_call.push_back(total);
    for (std::uint32_t index = 0; index < profile_.functions.size(); ++index) {
      const auto found = by_function_.find(profile_.functions[index].id);
      if (found == by_function_.end()) continue;
      for (const auto& [name, total] : found->second) calls.by_function.emplace_back(total).function = index;
    }
    for (auto* totals : {&calls.by_call, &calls.by_function, &calls.startup})
      std::stable_sort(totals->begin(), totals->end(),
                       [](auto& a, auto& b) { return a.time_ns > b.time_ns; });
  }

  void judge_quality() {
    const Quality& quality = profile_.quality;
    const auto percent = [](std::uint64_t part, std::uint64_t whole) {
      return 100.0 * static_cast<double>(part) / static_cast<double>(whole);
    };
    if (evidence_.sampled && quality.samples < kFewSamples) warn({warnings::kFewSamples(quality.samples)});
    if (quality.lost_samples > 0) {
      warn({warnings::kSamplesLost(format_count(quality.lost_samples),
                                   percent(quality.lost_samples, quality.lost_samples + quality.samples))});
    }
    if (rootless_samples_ * 100 > quality.samples) {
      warn({warnings::kStacksCutShort(percent(rootless_samples_, quality.samples))});
    }
    if (quality.balance_breaches > 0) {
      warn({warnings::kUnbalanced(quality.balance_breaches)});
    }
    warn(symbolizer_.warnings());
  }

  template <typename Stack>
  CallPath call_path(const Stack& stack) {
    CallPath path{.truncated = stack.truncated};
    for (auto location = stack.locations.rbegin(); location != stack.locations.rend(); ++location) {
      const auto functions = symbolizer_.functions_at(*location);
      path.functions.insert(path.functions.end(), functions.begin(), functions.end());
    }
    // The frames that start a process or a thread say nothing, unless there are no others.
    const auto first = std::find_if(path.functions.begin(), path.functions.end(), [&](FunctionId function) {
      return origin(function) != Origin::system && origin(function) != Origin::harness;
    });
    if (first != path.functions.end() && !path.truncated) path.functions.erase(path.functions.begin(), first);
    // Nor do those through which a harness calls the user's code.
    const auto is_users = [&](FunctionId function) { return origin(function) == Origin::user; };
    const auto after_users = std::find_if(path.functions.rbegin(), path.functions.rend(), is_users).base();
    const auto is_harness = [&](FunctionId function) { return origin(function) == Origin::harness; };
    path.functions.erase(std::remove_if(path.functions.begin(), after_users, is_harness), after_users);
    counted_.complete(path);
    return path;
  }

  Origin origin(FunctionId function) const { return symbolizer_.function(function).origin; }

  void warn(const Warnings& warnings) { add_warnings(profile_.quality.warnings, warnings); }

  static void add_to(SystemCallTotal& total, const StackTally& tally, const Observations& source) {
    total.name = tally.system_call;
    total.count += source.per_run(tally.count);
    total.errors += source.per_run(tally.errors);
    total.time_ns += source.per_run(tally.duration_ns);
  }

  using TotalsByName = std::map<std::string, SystemCallTotal>;

  const Evidence& evidence_;
  symbols::Symbolizer& symbolizer_;
  const Observations* source_of_waits_ = nullptr;
  CountedCalls counted_;
  Ledger ledger_{[this](FunctionId function) { return origin(function); }};
  TotalsByName by_call_;
  std::map<FunctionId, TotalsByName> by_function_;
  std::uint64_t rootless_samples_ = 0;  // cut short, and not completed from the counts
  Profile profile_;
};

}  // namespace

Profile join_passes(const Evidence& evidence, symbols::Symbolizer& symbolizer) {
  return PassJoiner(evidence, symbolizer).join();
}

}  // namespace cppbench::analysis
